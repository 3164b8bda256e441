//! Merges the snapshots before and after a step. Lines are matched by the entity that they show, not by text.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::is_change;
use super::snapshot::{Link, Row, Snapshot};
use crate::engine::Mark;
use crate::formats::native::Origin;
use crate::ir::{Block, is_name_part};
use crate::trace::Fact;

pub struct Diff {
    pub rows: Vec<Row>,
    pub links: Vec<Link>,
    pub focus: Option<usize>,
}

/// `before` is absent when the step changes nothing. The first so many facts are obstacles.
pub fn merge(before: Option<Snapshot>, after: Snapshot, facts: &[Fact], obstacles: usize) -> Diff {
    let (mut rows, mut links, mut cited) = (after.rows, after.links, after.cited);
    if let Some(before) = before {
        rows = merge_rows(before.rows, rows);
        links = merge_links(before.links, links);
        cited.iter_mut().zip(before.cited).for_each(|(lines, earlier)| lines.extend(earlier));
    }
    let mut fact_of: FxHashMap<Origin, usize> = FxHashMap::default();
    for (index, lines) in cited.iter().enumerate().rev() {
        fact_of.extend(lines.iter().map(|&origin| (origin, index)));
    }
    let mut fact_of_edge: FxHashMap<(Block, Block), usize> = FxHashMap::default();
    for (index, fact) in facts.iter().enumerate().rev() {
        let ends =
            |item: &Fact| if let Fact::Edge(from, to) = *item { Some(((from, to), index)) } else { None };
        fact_of_edge.extend(fact.items().iter().filter_map(ends));
    }
    let mark = |&fact: &usize| if fact < obstacles { Mark::Obstacle } else { Mark::Cited };
    for row in &mut rows {
        row.mark = row.mark.or_else(|| fact_of.get(&row.origin).map(mark));
    }
    for link in &mut links {
        link.mark = link.mark.or_else(|| fact_of_edge.get(&(link.from, link.to)).map(mark));
    }
    // A changed line comes before a cited one, and the sentence's first subject before its later ones.
    let weight = |row: &Row| (!is_change(row.mark), fact_of.get(&row.origin).copied().unwrap_or(usize::MAX));
    let focus =
        (0..rows.len()).filter(|&index| rows[index].mark.is_some()).min_by_key(|&index| weight(&rows[index]));
    Diff { rows, links, focus }
}

fn merge_rows(before: Vec<Row>, after: Vec<Row>) -> Vec<Row> {
    let same = |(old, new): &(&Row, &Row)| old.origin == new.origin;
    let head = before.iter().zip(&after).take_while(same).count();
    let tail = before[head..].iter().rev().zip(after[head..].iter().rev()).take_while(same).count();
    // Only between these two can a line be without its partner.
    let blocks =
        |rows: &[Row]| rows[head..rows.len() - tail].iter().map(|row| (row.origin, row.block)).collect();
    let (old_blocks, new_blocks): (FxHashMap<_, _>, FxHashMap<_, _>) = (blocks(&before), blocks(&after));
    let mut unpaired: FxHashSet<Origin> =
        old_blocks.keys().filter(|origin| !new_blocks.contains_key(origin)).copied().collect();
    unpaired.extend(new_blocks.keys().filter(|origin| !old_blocks.contains_key(origin)));

    let mut rows = Vec::with_capacity(after.len() + 8);
    let (mut before, mut after) = (before.into_iter().peekable(), after.into_iter().peekable());
    let marked = |row: Row, mark| Row { mark: Some(mark), ..row };
    while let Some((old, new)) = before.peek().zip(after.peek()) {
        if unpaired.contains(&old.origin) {
            rows.extend(before.next().map(|row| marked(row, Mark::Removed)));
        } else if unpaired.contains(&new.origin) {
            rows.extend(after.next().map(|row| marked(row, Mark::Added)));
        } else if old.origin != new.origin {
            // One of the two has moved: the one that is in another block than before, if either is.
            unpaired.insert(if old_blocks.get(&new.origin) == Some(&new.block) {
                old.origin
            } else {
                new.origin
            });
        } else if let Some((old, new)) = before.next().zip(after.next()) {
            if old.text == new.text {
                rows.push(new);
            } else {
                let (cut, put) = difference(&old.text, &new.text);
                rows.push(Row { emphasis: Some(cut), block: new.block, ..marked(old, Mark::Removed) });
                rows.push(Row { emphasis: Some(put), ..marked(new, Mark::Added) });
            }
        }
    }
    rows
}

/// The part of each text that the other lacks, widened to whole words.
fn difference(old: &str, new: &str) -> ((u32, u32), (u32, u32)) {
    fn words(text: &str) -> Vec<Vec<char>> {
        let letters: Vec<char> = text.chars().collect();
        letters.chunk_by(|&a, &b| is_name_part(a) && is_name_part(b)).map(<[char]>::to_vec).collect()
    }
    let (old, new) = (words(old), words(new));
    let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let units = |words: &[Vec<char>]| words.iter().flatten().map(|letter| letter.len_utf16() as u32).sum();
    let range = |words: &[Vec<char>]| (units(&words[..head]), units(&words[..words.len() - tail]));
    (range(&old), range(&new))
}

/// Each block keeps its new edges in their order, and a removed one goes back where it was.
fn merge_links(before: Vec<Link>, after: Vec<Link>) -> Vec<Link> {
    let mut surplus: FxHashMap<(Block, Block), i32> = FxHashMap::default();
    for (links, change) in [(&after, 1), (&before, -1)] {
        links.iter().for_each(|link| *surplus.entry((link.from, link.to)).or_default() += change);
    }
    let mut claim = |link: &Link, sign: i32| {
        let count = surplus.get_mut(&(link.from, link.to)).filter(|count| count.signum() == sign);
        count.map(|count| *count -= sign).is_some()
    };
    let mut by_source: IndexMap<Block, Vec<Link>, FxBuildHasher> = IndexMap::default();
    for link in after {
        let mark = claim(&link, 1).then_some(Mark::Added);
        by_source.entry(link.from).or_default().push(Link { mark, ..link });
    }
    for old in before.chunk_by(|a, b| a.from == b.from) {
        for (index, link) in old.iter().enumerate().filter(|(_, link)| claim(link, -1)) {
            let links = by_source.entry(link.from).or_default();
            links.insert(index.min(links.len()), Link { mark: Some(Mark::Removed), ..link.clone() });
        }
    }
    by_source.into_values().flatten().collect()
}
