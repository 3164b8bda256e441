//! The processor time and the peak memory of a piece of work.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

const FEWEST_RUNS: usize = 5;
/// Quick work is repeated for this long, which steadies its median.
const PATIENCE: Duration = Duration::from_millis(80);

pub struct Cost {
    pub milliseconds: f64,
    /// The most that was allocated at once, beyond the work's input.
    pub bytes: f64,
}

/// The median after one run of warm-up. Making the input and dropping the result are not counted.
pub fn measure<I, R>(mut input: impl FnMut() -> I, mut work: impl FnMut(I) -> R) -> Cost {
    let mut once = || {
        let input = black_box(input());
        let (held, start) = (HELD.get(), ThreadTime::now());
        PEAK.set(held);
        let _result = black_box(work(input));
        Cost { milliseconds: start.elapsed().as_secs_f64() * 1e3, bytes: (PEAK.get() - held) as f64 }
    };
    once();
    let (mut costs, start) = (Vec::new(), Instant::now());
    while costs.len() < FEWEST_RUNS || start.elapsed() < PATIENCE {
        costs.push(once());
    }
    costs.sort_by(|a, b| a.milliseconds.total_cmp(&b.milliseconds));
    costs.swap_remove(costs.len() / 2)
}

thread_local! {
    static HELD: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

fn count(change: isize) {
    HELD.set(HELD.get() + change);
    PEAK.set(PEAK.get().max(HELD.get()));
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: each call goes to the system's allocator unchanged, and counting does not allocate.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        unsafe { System.realloc(block, layout, size) }
    }
}
