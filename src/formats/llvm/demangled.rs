//! Where a demangled name ends. Compiler Explorer writes these without quotes, which is not valid LLVM IR:
//!
//! ```text
//! call void @std::vector<int, std::allocator<int>>::push_back(int const&)(ptr %v, ptr %x)
//! store ptr @vtable for Shape, ptr %this
//! ```

/// The length of the name that `line` starts with, when a list of arguments or parameters follows it.
pub fn callee_length(line: &str) -> Option<usize> {
    const GOES_ON: [&str; 8] = ["(", "<", "::", " const", " volatile", " &", "[", " (."];
    let mut pieces = pieces(line);
    let is_last = |&(start, end): &(usize, usize)| {
        line[start..].starts_with('(')
            && !line[..start].trim_end().ends_with("decltype")
            && !GOES_ON.iter().any(|more| line[end..].starts_with(more))
    };
    Some(pieces.find(is_last)?.0)
}

/// The length of the name that `line` starts with, when it is defined as a variable or used as a value.
pub fn value_length(line: &str) -> usize {
    const ENDS: [&str; 12] = [",", ")", "]", "}", ">", ";", " =", " to ", " !", " #", " {", " align "];
    let ends = |&(start, _): &(usize, usize)| {
        ENDS.iter().any(|end| line[start..].starts_with(end)) && !line[..start].ends_with(" thunk")
    };
    line[..pieces(line).find(ends).map_or(line.len(), |piece| piece.0)].trim_end().len()
}

/// The start and end of each bracketed group, and of each operator or character outside of those.
fn pieces(line: &str) -> impl Iterator<Item = (usize, usize)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (start, mut open) = (at, Vec::new());
        loop {
            let next = line[at..].chars().next()?;
            let operator = line[..at].ends_with("operator").then(|| operator_length(&line[at..])).flatten();
            match next {
                _ if operator.is_some() => {}
                '(' | '[' | '{' => open.push(next),
                // Inside round brackets it may be a comparison.
                '<' if open.last() != Some(&'(') => open.push(next),
                '>' if open.last() == Some(&'<') => _ = open.pop(),
                ')' | ']' | '}' => _ = open.pop(),
                _ => {}
            }
            at += operator.unwrap_or(next.len_utf8());
            if open.is_empty() {
                return Some((start, at));
            }
        }
    })
}

/// Only the operators that could be taken for a bracket or for the end of the name.
fn operator_length(text: &str) -> Option<usize> {
    ["<=>", "<<", "<", ">>", ">", "->", ","]
        .iter()
        .find(|&spelling| text.starts_with(spelling))
        .map(|found| found.len())
}
