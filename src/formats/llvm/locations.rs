//! Debug locations, read from the lines that define their metadata.

use rustc_hash::FxHashMap;

use super::lexer::bare;

/// `sum.c:4:12`
pub fn describe(metadata: &FxHashMap<u32, &str>, node: u32) -> Option<String> {
    let location = metadata.get(&node)?;
    let follow = |node: &str, name: &str| metadata.get(&field(node, name)?.strip_prefix('!')?.parse().ok()?);
    let line = field(location, "line: ").filter(|&line| line != "0")?;
    let column = field(location, "column: ").map_or(String::new(), |column| format!(":{column}"));
    let file = follow(location, "scope: ").and_then(|scope| field(follow(scope, "file: ")?, "filename: "));
    let path = file.map_or("line".into(), bare);
    let separator = if file.is_some() { ':' } else { ' ' };
    Some(format!("{}{separator}{line}{column}", path.rsplit(['/', '\\']).next()?))
}

fn field<'s>(node: &'s str, name: &str) -> Option<&'s str> {
    let rest = node.split_once(name)?.1;
    let length = match rest.strip_prefix('"') {
        Some(text) => text.find('"')? + 2,
        None => rest.find([',', ')'])?,
    };
    Some(&rest[..length])
}
