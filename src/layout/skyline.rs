//! Stacks intervals on a line and tells what each one lands on, in amortised logarithmic time.

use std::collections::BTreeMap;
use std::ops::Range;

/// The stretches that show from above, keyed by their end. Each has its start and its owner.
#[derive(Default)]
pub struct Skyline(BTreeMap<usize, (usize, usize)>);

impl Skyline {
    /// Lays `owner` over `span`, and reports the owner of each stretch that it hides.
    pub fn cover(&mut self, span: Range<usize>, owner: usize, mut hides: impl FnMut(usize)) {
        while let Some((&end, stretch)) = self.0.range_mut(span.start + 1..).next() {
            let (start, hidden) = *stretch;
            if start >= span.end {
                break;
            }
            hides(hidden);
            if end > span.end {
                stretch.0 = span.end;
            } else if end < span.end {
                self.0.remove(&end);
            }
            if start < span.start {
                self.0.insert(span.start, (start, hidden));
            }
            if end >= span.end {
                break;
            }
        }
        self.0.insert(span.end, (span.start, owner));
    }
}
