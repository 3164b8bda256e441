//! How much room text takes in a picture. `Picture` states these figures for those who draw one.

use unicode_width::UnicodeWidthStr;

use crate::layout::{Link, Size};

impl Size {
    /// A title, and this many lines below it.
    pub(super) fn of_node(columns: usize, lines: usize) -> Self {
        let body = if lines == 0 { 0 } else { 16 * lines as i32 + 8 };
        Self { width: (columns as i32 * 72 + 9) / 10 + 16, height: 24 + body }
    }
}

impl Link {
    pub(super) fn labelled(from: usize, to: usize, label: Option<&str>) -> Self {
        Self { from, to, label_width: label.map_or(0, |label| 6 * label.width() as i32) }
    }
}
