//! The processor time and the peak memory of a piece of work.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;

const FEWEST_RUNS: usize = 5;
/// Quick work is repeated for this long, which steadies its median.
const PATIENCE: Duration = Duration::from_millis(80);

pub struct Cost {
    pub milliseconds: f64,
    /// After other data has filled the processor's caches.
    pub cold_milliseconds: f64,
    /// The most that was allocated at once, beyond the work's input.
    pub bytes: f64,
}

/// The median after one run of warm-up. Making the input and dropping the result are not counted.
pub fn measure<I, R>(mut input: impl FnMut() -> I, mut work: impl FnMut(I) -> R) -> Cost {
    let mut once = |before: fn()| {
        let input = black_box(input());
        before();
        let (held, start) = (HELD.get(), ThreadTime::now());
        PEAK.set(held);
        let _result = black_box(work(input));
        (start.elapsed().as_secs_f64() * 1e3, (PEAK.get() - held) as f64)
    };
    let (_, bytes) = once(|| {});
    let [milliseconds, cold_milliseconds] = [|| {}, evict_caches].map(|before: fn()| {
        let (mut times, start) = (Vec::new(), Instant::now());
        while times.len() < FEWEST_RUNS || start.elapsed() < PATIENCE {
            times.push(once(before).0);
        }
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    });
    Cost { milliseconds, cold_milliseconds, bytes }
}

/// A small input that runs again and again stays in the caches, and a large one cannot.
fn evict_caches() {
    const CACHE_LINE: usize = 64;
    static BALLAST: LazyLock<Vec<u8>> = LazyLock::new(|| vec![1; 96 << 20]);
    black_box(BALLAST.iter().step_by(CACHE_LINE).fold(0, |sum, byte| sum ^ byte));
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
