//! Stacks the horizontal runs in one channel, the gap between two rows.
//!
//! Runs with the same destination form a *net* and share a track. Nets that overlap get different tracks, and
//! where one comes down in the column in which another goes on down, the first must turn off above the second.

use super::skyline::Skyline;

/// Which borders of the channel a run connects. Nets are stacked in this order, so as not to cross.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// From the top back to the top: a back link joins its lane.
    Cup,
    /// From the top to the bottom.
    Step,
    /// From the bottom back to the bottom: a back link leaves its lane.
    Cap,
}

/// A link's passage through a channel, from one grid column to another.
#[derive(Clone, Copy)]
pub struct Run {
    pub link: usize,
    pub channel: usize,
    pub shape: Shape,
    pub from: i32,
    pub to: i32,
    /// Counted from the top.
    pub track: i32,
    /// It stops half a cell short, and covers the rest on the channel's last track.
    pub dogleg: bool,
}

struct Net<'a> {
    runs: &'a mut [Run],
    left: i32,
    right: i32,
}

impl<'a> Net<'a> {
    fn new(runs: &'a mut [Run]) -> Self {
        let to = runs[0].to;
        let (left, right) =
            runs.iter().fold((to, to), |(left, right), run| (left.min(run.from), right.max(run.from)));
        Self { runs, left, right }
    }

    /// Lower goes on top. Of two steps in one direction, the one that starts further ahead must turn first.
    fn priority(&self) -> (Shape, i32) {
        let Run { shape, to, .. } = self.runs[0];
        let rank = match shape {
            Shape::Cup => self.right - self.left,
            Shape::Step if self.left < to => -to,
            Shape::Step => to,
            Shape::Cap => self.left - self.right,
        };
        (shape, rank)
    }
}

/// Gives a track to each run of one channel, and returns the number of tracks.
pub fn assign(runs: &mut [Run]) -> i32 {
    if runs.iter().all(|run| run.from == run.to) {
        return 0;
    }
    runs.sort_unstable_by_key(|run| (run.shape, run.to));
    let nets = runs.chunk_by_mut(|a, b| (a.shape, a.to) == (b.shape, b.to)).map(Net::new);
    let mut nets: Vec<Net> = nets.filter(|net| net.left < net.right).collect();
    nets.sort_by_key(Net::priority);

    let mut skyline = Skyline::default();
    for index in stacking_order(&mut nets) {
        let mut track = 0;
        let span = nets[index].left as usize..nets[index].right as usize + 1;
        skyline.cover(span, index, |above| track = track.max(nets[above].runs[0].track + 1));
        nets[index].runs.iter_mut().for_each(|run| run.track = track);
    }
    let last = nets.iter().map(|net| net.runs[0].track).max().unwrap_or(0);
    last + 1 + i32::from(nets.iter().any(|net| net.runs[0].dogleg))
}

/// The nets by priority, except that each follows the one that comes down over its destination. Where that
/// requirement runs in a circle, a dogleg lifts it.
fn stacking_order(nets: &mut [Net]) -> Vec<usize> {
    let mut from_above = Vec::new();
    for (index, net) in nets.iter().enumerate() {
        from_above
            .extend(net.runs.iter().filter(|run| run.shape == Shape::Step).map(|run| (run.from, index)));
    }
    from_above.sort_unstable();

    let mut order = Vec::with_capacity(nets.len());
    let mut reached_from = vec![None; nets.len()];
    for first in 0..nets.len() {
        let chain_start = order.len();
        let mut index = first;
        while reached_from[index].is_none() {
            reached_from[index] = Some(first);
            order.push(index);
            let to = nets[index].runs[0].to;
            let Ok(found) = from_above.binary_search_by_key(&to, |&(column, _)| column) else { break };
            let above = from_above[found].1;
            if above != index && reached_from[above] == Some(first) {
                nets[index].runs.iter_mut().for_each(|run| run.dogleg = true);
            }
            index = above;
        }
        order[chain_start..].reverse();
    }
    order
}
