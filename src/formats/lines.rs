//! Byte offsets to line numbers.

#[derive(Clone)]
pub struct LineIndex {
    starts: Vec<u32>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends_line =
            |at: usize| bytes[at] == b'\n' || (bytes[at] == b'\r' && bytes.get(at + 1) != Some(&b'\n'));
        let later = (0..bytes.len()).filter(|&at| ends_line(at)).map(|at| at as u32 + 1);
        Self { starts: std::iter::once(0).chain(later).collect() }
    }

    /// From 1.
    pub fn line(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }

    pub fn start(&self, line: u32) -> usize {
        self.starts[line as usize - 1] as usize
    }
}
