//! Sets of small numbers. Only the words that have a member are stored, so a large function whose sets are
//! small stays cheap.

use std::iter::successors;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Bits {
    /// The index of each word that is not zero, ascending, and the word.
    words: Vec<(u32, u64)>,
}

fn locate(number: usize) -> (u32, u64) {
    ((number / 64) as u32, 1 << (number % 64))
}

impl Bits {
    /// Every number below `count`.
    pub fn below(count: usize) -> Self {
        let word = |index: usize| (index as u32, u64::MAX >> (64 - (count - index * 64).min(64)));
        Self { words: (0..count.div_ceil(64)).map(word).collect() }
    }

    fn find(&self, index: u32) -> Result<usize, usize> {
        self.words.binary_search_by_key(&index, |word| word.0)
    }

    pub fn contains(&self, number: usize) -> bool {
        let (index, bit) = locate(number);
        self.find(index).is_ok_and(|place| self.words[place].1 & bit != 0)
    }

    pub fn insert(&mut self, number: usize) {
        let (index, bit) = locate(number);
        match self.find(index) {
            Ok(place) => self.words[place].1 |= bit,
            Err(place) => self.words.insert(place, (index, bit)),
        }
    }

    pub fn remove(&mut self, number: usize) {
        let (index, bit) = locate(number);
        if let Ok(place) = self.find(index) {
            self.words[place].1 &= !bit;
            if self.words[place].1 == 0 {
                self.words.remove(place);
            }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.words.is_empty()
    }

    pub fn len(&self) -> usize {
        self.words.iter().map(|word| word.1.count_ones() as usize).sum()
    }

    /// In ascending order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.words.iter().flat_map(|&(index, word)| {
            successors(Some(word), |&rest| Some(rest & (rest - 1)).filter(|&rest| rest != 0))
                .map(move |rest| index as usize * 64 + rest.trailing_zeros() as usize)
        })
    }

    pub fn union(&self, other: &Bits) -> Bits {
        let mut words = Vec::with_capacity(self.words.len().max(other.words.len()));
        let mut theirs = other.words.iter().copied().peekable();
        for &(index, word) in &self.words {
            words.extend(std::iter::from_fn(|| theirs.next_if(|next| next.0 < index)));
            words.push((index, word | theirs.next_if(|next| next.0 == index).map_or(0, |same| same.1)));
        }
        words.extend(theirs);
        Bits { words }
    }

    pub fn intersection(&self, other: &Bits) -> Bits {
        self.masked(other, 0)
    }

    pub fn minus(&self, other: &Bits) -> Bits {
        self.masked(other, u64::MAX)
    }

    fn masked(&self, mask: &Bits, flipped: u64) -> Bits {
        let mask = |index| flipped ^ mask.find(index).map_or(0, |place| mask.words[place].1);
        let words = self.words.iter().map(|&(index, word)| (index, word & mask(index)));
        Bits { words: words.filter(|word| word.1 != 0).collect() }
    }
}

impl FromIterator<usize> for Bits {
    fn from_iter<I: IntoIterator<Item = usize>>(numbers: I) -> Self {
        let mut numbers: Vec<usize> = numbers.into_iter().collect();
        numbers.sort_unstable();
        let mut bits = Bits::default();
        numbers.into_iter().for_each(|number| bits.insert(number));
        bits
    }
}
