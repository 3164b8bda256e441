//! Byte offsets to line numbers.

#[derive(Clone)]
pub struct LineIndex {
    starts: Vec<u32>,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let ends = memchr::memchr2_iter(b'\n', b'\r', bytes).filter(|&at| !bytes[at..].starts_with(b"\r\n"));
        Self { starts: [0].into_iter().chain(ends.map(|at| at as u32 + 1)).collect() }
    }

    /// From 1.
    pub fn line(&self, offset: u32) -> u32 {
        self.starts.partition_point(|&start| start <= offset) as u32
    }

    pub fn start(&self, line: u32) -> usize {
        self.starts[line as usize - 1] as usize
    }
}
