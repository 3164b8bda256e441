//! Byte offsets to line numbers.

#[derive(Clone)]
pub struct LineIndex {
    starts: Vec<u32>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        // Searching for one character is several times as fast as looking at each.
        let feeds = text.match_indices('\n').map(|(at, _)| at);
        let returns =
            text.match_indices('\r').map(|(at, _)| at).filter(|&at| !text[at + 1..].starts_with('\n'));
        let mut starts: Vec<u32> =
            [0].into_iter().chain(feeds.chain(returns).map(|at| at as u32 + 1)).collect();
        starts.sort_unstable();
        Self { starts }
    }

    /// From 1.
    pub fn line(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }

    pub fn start(&self, line: u32) -> usize {
        self.starts[line as usize - 1] as usize
    }
}
