//! What saving and pasting add to a text, and every reader skips.

/// Any Unicode space, a byte-order mark, or a space of no width.
pub fn is_blank(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}' | '\u{2060}')
}

pub fn is_line_end(letter: char) -> bool {
    letter == '\n' || letter == '\r'
}

/// The length of the Markdown fence that the text starts with. Chat tools let the code begin on the fence's
/// line, so a word names the language only if nothing follows it.
pub fn fence_length(text: &str) -> Option<usize> {
    let is_gap = |letter| is_blank(letter) && !is_line_end(letter);
    let after = text.strip_prefix("```")?.trim_start_matches('`');
    let rest = after
        .trim_start_matches(is_gap)
        .trim_start_matches(|letter: char| letter.is_ascii_alphanumeric() || "+-_".contains(letter))
        .trim_start_matches(is_gap);
    Some(text.len() - if rest.chars().next().is_none_or(is_line_end) { rest } else { after }.len())
}

/// Without the blanks and fences at its ends.
pub fn trimmed(text: &str) -> &str {
    let text = text.trim_start_matches(is_blank);
    let text = text[fence_length(text).unwrap_or(0)..].trim_matches(is_blank);
    text.strip_suffix("```").map_or(text, |code| code.trim_end_matches('`').trim_end_matches(is_blank))
}

/// Turns those marks and `#` comments into plain spaces, byte for byte, so that places still fit the user's text.
pub fn plain_json(text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    let (mut quoted, mut escaped) = (false, false);
    while let Some(letter) = text[plain.len()..].chars().next() {
        let rest = &text[plain.len()..];
        let skipped = match letter {
            _ if quoted => None,
            '#' => Some(rest.find(is_line_end).unwrap_or(rest.len())),
            '`' => fence_length(rest),
            _ => (!letter.is_ascii() && is_blank(letter)).then(|| letter.len_utf8()),
        };
        if let Some(length) = skipped {
            plain.extend(std::iter::repeat_n(' ', length));
        } else {
            plain.push(letter);
            quoted ^= letter == '"' && !escaped;
            escaped = letter == '\\' && !escaped;
        }
    }
    plain
}
