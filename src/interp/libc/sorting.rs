//! `qsort` and `bsearch`. They call the program back, so each is a series of questions to its comparator.

use std::cmp::Ordering;

use crate::interp::Trapped;
use crate::interp::bytes::Bytes;

pub enum Question {
    Compare(u64, u64),
    Done(u64),
}

/// A bottom-up merge sort. It is stable, as glibc's is, and moves the elements only at its end.
pub struct Sort {
    base: u64,
    size: u64,
    /// The elements' indices, sorted within each run.
    order: Vec<u32>,
    merged: Vec<u32>,
    run: usize,
    /// What is left of the two runs that are being merged.
    sides: [std::ops::Range<usize>; 2],
}

impl Sort {
    pub fn new(bytes: &mut Bytes, base: u64, count: u64, size: u64) -> Trapped<Self> {
        let count = bytes.write(base, count.saturating_mul(size))?.len() as u64 / size.max(1);
        Ok(Self {
            base,
            size,
            order: (0..count as u32).collect(),
            merged: Vec::new(),
            run: 1,
            sides: [0..0, 0..0],
        })
    }

    pub fn next(&mut self, bytes: &mut Bytes, answer: Option<Ordering>) -> Trapped<Question> {
        let taken = answer.and_then(|answer| self.sides[usize::from(answer.is_gt())].next());
        self.merged.extend(taken.map(|at| self.order[at]));
        let count = self.order.len();
        while self.sides.iter().any(|side| side.is_empty()) {
            self.merged.extend(self.sides.iter_mut().flatten().map(|at| self.order[at]));
            if self.merged.len() == count {
                (self.order, self.run) = (std::mem::take(&mut self.merged), self.run * 2);
            }
            if self.run >= count {
                return self.arrange(bytes).map(|()| Question::Done(0));
            }
            let [start, middle, end] = [0, 1, 2].map(|runs| count.min(self.merged.len() + runs * self.run));
            self.sides = [start..middle, middle..end];
        }
        let [a, b] = [0, 1].map(|side| self.base + u64::from(self.order[self.sides[side].start]) * self.size);
        Ok(Question::Compare(a, b))
    }

    fn arrange(&self, bytes: &mut Bytes) -> Trapped<()> {
        let (elements, size) =
            (bytes.write(self.base, self.order.len() as u64 * self.size)?, self.size as usize);
        let sorted: Vec<u8> = self
            .order
            .iter()
            .flat_map(|&index| &elements[index as usize * size..][..size])
            .copied()
            .collect();
        elements.copy_from_slice(&sorted);
        Ok(())
    }
}

/// `base` and `count` narrow with each answer.
pub fn search([key, base, count, size]: &mut [u64; 4], answer: Option<Ordering>) -> Question {
    let middle = |base: u64, count: u64| base.wrapping_add((count / 2).wrapping_mul(*size));
    match answer {
        Some(Ordering::Equal) => return Question::Done(middle(*base, *count)),
        Some(Ordering::Less) => *count /= 2,
        Some(Ordering::Greater) => {
            (*base, *count) = (middle(*base, *count).wrapping_add(*size), (*count - 1) / 2)
        }
        None => {}
    }
    if *count == 0 { Question::Done(0) } else { Question::Compare(*key, middle(*base, *count)) }
}
