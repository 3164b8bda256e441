//! Small pieces of English that messages share.

/// "1 argument", "2 arguments".
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number as u64), if number == 1 { "" } else { "s" })
}

/// "1,203".
pub fn grouped(number: u64) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1000), number % 1000),
    }
}

/// "a, b and c". A long list ends in "and 12 more".
pub fn list(items: impl ExactSizeIterator<Item = String>) -> String {
    const MOST: usize = 6;
    let total = items.len();
    let mut shown: Vec<String> = items.take(if total > MOST { MOST - 1 } else { MOST }).collect();
    if total > MOST {
        shown.push(format!("{} more", grouped((total - shown.len()) as u64)));
    }
    match shown.pop() {
        None => "none".into(),
        Some(last) if shown.is_empty() => last,
        Some(last) => format!("{} and {last}", shown.join(", ")),
    }
}

/// Cuts a text to at most `most` characters, the last being an ellipsis.
pub fn shorten(text: &str, most: usize) -> String {
    if text.len() <= most || text.chars().nth(most).is_none() {
        return text.into();
    }
    text.chars().take(most - 1).chain(['…']).collect()
}

/// "did you mean `exit`?", if a candidate is within a typo of the word.
pub fn did_you_mean<S: AsRef<str>>(word: &str, candidates: impl IntoIterator<Item = S>) -> Option<String> {
    const LONGEST: usize = 64;
    let allowed = (word.len() / 3).max(1);
    let (_, best) = (candidates.into_iter())
        .filter(|other| word.len() <= LONGEST && other.as_ref().len().abs_diff(word.len()) <= allowed)
        .map(|other| (strsim::osa_distance(&word.to_lowercase(), &other.as_ref().to_lowercase()), other))
        .filter(|(distance, other)| *distance <= allowed && *distance < word.len() && other.as_ref() != word)
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))?;
    Some(format!("did you mean `{}`?", best.as_ref()))
}

/// Sorts names as a reader would: `t2` before `t10`.
pub fn natural_key(name: &str) -> (&str, usize, &str) {
    (name.trim_end_matches(|last: char| last.is_ascii_digit()), name.len(), name)
}
