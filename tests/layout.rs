//! The invariants of `docs/layout.md`, on seeded random graphs and on shapes that stress the method.

use fastrand::Rng;
use passwalk::layout::{Layout, Link, Point, Rect, Size, flow, tree};

const BLOCK: Size = Size { width: 144, height: 40 };

fn links(pairs: impl IntoIterator<Item = (usize, usize)>) -> Vec<Link> {
    pairs.into_iter().map(|(from, to)| Link { from, to, label_width: 6 }).collect()
}

fn random_sizes(rng: &mut Rng, count: usize) -> Vec<Size> {
    let widest = [1, 60, 300][rng.usize(..3)];
    (0..count).map(|_| Size { width: rng.i32(1..=widest), height: rng.i32(1..120) }).collect()
}

/// From near-chains to tangles, with self loops, parallel links and unreachable parts.
fn random_links(rng: &mut Rng, count: usize) -> Vec<Link> {
    let (degree, wildness) = (rng.usize(1..5), rng.f32());
    let mut links = Vec::new();
    for from in 0..count {
        for _ in 0..rng.usize(usize::from(from < count / 2)..=degree) {
            let to = if rng.f32() < wildness {
                rng.usize(..count)
            } else {
                (from + rng.usize(1..4)).min(count - 1)
            };
            links.push(Link { from, to, label_width: [0, 6, 6, 50][rng.usize(..4)] });
        }
    }
    rng.shuffle(&mut links);
    links
}

fn for_random_graphs(mut test: impl FnMut(&mut Rng, &[Size], &[Link])) {
    for seed in 0..1500 {
        // Shown only on failure, when the last line names the graph.
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed);
        let count = rng.usize(1..30);
        let (sizes, links) = (random_sizes(&mut rng, count), random_links(&mut rng, count));
        test(&mut rng, &sizes, &links);
    }
}

fn blocks(count: usize, pairs: &[(usize, usize)]) -> Layout {
    let (sizes, links) = (vec![BLOCK; count], links(pairs.iter().copied()));
    let layout = flow(&sizes, &links);
    check_flow(&sizes, &links, &layout);
    layout
}

fn between(a: Point, b: Point) -> Rect {
    Rect { x: a.x.min(b.x), y: a.y.min(b.y), width: (a.x - b.x).abs(), height: (a.y - b.y).abs() }
}

/// The width and height of what two rectangles share; negative where they are apart.
fn shared(a: Rect, b: Rect) -> (i32, i32) {
    ((a.x + a.width).min(b.x + b.width) - a.x.max(b.x), (a.y + a.height).min(b.y + b.height) - a.y.max(b.y))
}

fn touch(a: Rect, b: Rect) -> bool {
    let (width, height) = shared(a, b);
    width >= 0 && height >= 0
}

fn segments(layout: &Layout) -> Vec<(usize, Rect)> {
    let routes = layout.routes.iter().enumerate();
    routes
        .flat_map(|(link, route)| route.points.windows(2).map(move |pair| (link, between(pair[0], pair[1]))))
        .collect()
}

fn crossings(links: &[(usize, usize)], layout: &Layout) -> usize {
    let segments = segments(layout);
    let pairs = segments.iter().flat_map(|a| segments.iter().map(move |b| (a, b)));
    pairs.filter(|(a, b)| links[a.0].1 < links[b.0].1 && touch(a.1, b.1)).count()
}

/// What can be checked in linear time.
fn check_each(sizes: &[Size], links: &[Link], layout: &Layout) {
    assert_eq!((layout.nodes.len(), layout.routes.len()), (sizes.len(), links.len()));
    let inside =
        |x, y| (16..=layout.size.width - 16).contains(&x) && (16..=layout.size.height - 16).contains(&y);
    for (node, size) in layout.nodes.iter().zip(sizes) {
        assert!(node.width >= size.width && node.height == size.height);
        assert!(inside(node.x, node.y) && inside(node.x + node.width, node.y + node.height));
    }
    for (link, route) in links.iter().zip(&layout.routes) {
        let (source, target, points) = (layout.nodes[link.from], layout.nodes[link.to], &route.points);
        let (first, last) = (points[0], points[points.len() - 1]);
        assert!(
            first.y == source.y + source.height && (source.x..=source.x + source.width).contains(&first.x)
        );
        assert!(last.y == target.y && (target.x..=target.x + target.width).contains(&last.x));
        assert!(points[1].y >= first.y + 12 && points[points.len() - 2].y <= last.y - 12);
        assert!(
            points.len() % 2 == 0
                && points.len() <= 10
                && points.iter().all(|point| inside(point.x, point.y))
        );
        for (index, pair) in points.windows(2).enumerate() {
            let vertical = index % 2 == 0;
            assert_eq!((pair[0].x == pair[1].x, pair[0].y != pair[1].y), (vertical, vertical), "{route:?}");
            assert!(route.back || pair[0].y <= pair[1].y);
        }
    }
}

fn check_nodes_are_clear(layout: &Layout) {
    let segments = segments(layout);
    for (index, &node) in layout.nodes.iter().enumerate() {
        assert!(layout.nodes[..index].iter().all(|&other| !touch(node, other)), "node {index} meets another");
        for &(link, segment) in &segments {
            let ends = [0, layout.routes[link].points.len() - 1].map(|end| layout.routes[link].points[end]);
            let docks =
                shared(node, segment) == (0, 0) && ends.iter().any(|&end| touch(node, between(end, end)));
            assert!(docks || !touch(node, segment), "link {link} meets node {index}");
        }
    }
}

fn check_flow(sizes: &[Size], links: &[Link], layout: &Layout) {
    check_each(sizes, links, layout);
    check_nodes_are_clear(layout);
    let segments = segments(layout);
    for (index, &(a, first)) in segments.iter().enumerate() {
        for &(b, second) in &segments[..index] {
            let is_crossing = (first.width == 0) != (second.width == 0);
            assert!(
                links[a].to == links[b].to || is_crossing || !touch(first, second),
                "links {a} and {b} overlap"
            );
        }
    }
    for (index, link) in links.iter().enumerate() {
        let start = layout.routes[index].points[0];
        let label = Rect { x: start.x + 4, y: start.y + 2, width: link.label_width, height: 12 };
        let mut obstacles = segments.iter().map(|segment| &segment.1).chain(&layout.nodes);
        assert!(obstacles.all(|&other| !touch(label, other)), "the label of link {index} is covered");
        for earlier in (0..index).filter(|&earlier| links[earlier].from == link.from) {
            assert!(layout.routes[earlier].points[0].x < start.x, "link {index} is out of order");
        }
    }
}

/// Which nodes `start` reaches without passing `avoid`.
fn reach(count: usize, links: &[Link], start: usize, avoid: Option<usize>) -> Vec<bool> {
    let mut seen = vec![false; count];
    let mut pending = vec![start];
    while let Some(node) = pending.pop() {
        if Some(node) != avoid && !std::mem::replace(&mut seen[node], true) {
            pending.extend(links.iter().filter(|link| link.from == node).map(|link| link.to));
        }
    }
    seen
}

/// The chosen nodes, row by row.
fn arrangement(layout: &Layout, chosen: impl Fn(usize) -> bool) -> Vec<Vec<usize>> {
    let mut nodes: Vec<usize> = (0..layout.nodes.len()).filter(|&node| chosen(node)).collect();
    nodes.sort_by_key(|&node| (layout.nodes[node].y, layout.nodes[node].x));
    nodes.chunk_by(|&a, &b| layout.nodes[a].y == layout.nodes[b].y).map(<[usize]>::to_vec).collect()
}

#[test]
fn any_graph_is_drawn_cleanly() {
    for_random_graphs(|_, sizes, links| check_flow(sizes, links, &flow(sizes, links)));
}

#[test]
fn tiny_graphs_are_drawn_cleanly() {
    assert_eq!(blocks(0, &[]).size, Size { width: 32, height: 32 });
    assert_eq!(blocks(1, &[]).nodes, [Rect { x: 16, y: 16, width: 144, height: 40 }]);
    assert_eq!(tree(&[], &[]).size, Size { width: 32, height: 32 });
    for chosen in 0..1 << 9 {
        let pairs: Vec<_> =
            (0..9).filter(|bit| chosen >> bit & 1 == 1).map(|bit| (bit / 3, bit % 3)).collect();
        blocks(3, &pairs);
    }
}

#[test]
fn back_links_are_those_that_retreat() {
    fn visit(node: usize, links: &[Link], layout: &Layout, on_path: &mut [Option<bool>]) {
        on_path[node] = Some(true);
        for (link, route) in links.iter().zip(&layout.routes).filter(|(link, _)| link.from == node) {
            assert_eq!(route.back, on_path[link.to] == Some(true));
            if on_path[link.to].is_none() {
                visit(link.to, links, layout, on_path);
            }
        }
        on_path[node] = Some(false);
    }
    for_random_graphs(|_, sizes, links| {
        let layout = flow(sizes, links);
        visit(0, links, &layout, &mut vec![None; sizes.len()]);
        for (link, route) in links.iter().zip(&layout.routes) {
            assert!(!route.back || reach(sizes.len(), links, link.to, None)[link.from]);
        }
    });
}

#[test]
fn exits_lie_below_their_natural_loop() {
    for_random_graphs(|_, sizes, links| {
        let (count, layout) = (sizes.len(), flow(sizes, links));
        let live = reach(count, links, 0, None);
        let reversed: Vec<_> =
            links.iter().map(|link| Link { from: link.to, to: link.from, ..*link }).collect();
        for header in (0..count).filter(|&node| live[node]) {
            let bypassing = reach(count, links, 0, Some(header));
            let closing: Vec<_> = links
                .iter()
                .zip(&layout.routes)
                .filter(|(link, route)| link.to == header && route.back)
                .collect();
            if closing.is_empty() || closing.iter().any(|(link, _)| bypassing[link.from]) {
                continue;
            }
            let bodies: Vec<_> =
                closing.iter().map(|(link, _)| reach(count, &reversed, link.from, Some(header))).collect();
            let in_loop = |node: usize| node == header || live[node] && bodies.iter().any(|body| body[node]);
            let last_row = (0..count).filter(|&node| in_loop(node)).map(|node| layout.nodes[node].y).max();
            for (link, route) in links.iter().zip(&layout.routes) {
                if in_loop(link.from) && !in_loop(link.to) && !route.back {
                    assert!(Some(layout.nodes[link.to].y) > last_row);
                }
            }
        }
    });
}

#[test]
fn order_ignores_sizes() {
    for_random_graphs(|rng, sizes, links| {
        let resized = flow(&random_sizes(rng, sizes.len()), links);
        assert_eq!(arrangement(&flow(sizes, links), |_| true), arrangement(&resized, |_| true));
    });
}

#[test]
fn order_ignores_unreachable_nodes() {
    for_random_graphs(|_, sizes, links| {
        let live = reach(sizes.len(), links, 0, None);
        let live_links: Vec<_> = links.iter().copied().filter(|link| live[link.from]).collect();
        let [with, without] =
            [links, &live_links].map(|links| arrangement(&flow(sizes, links), |node| live[node]));
        assert_eq!(with, without);
    });
}

#[test]
fn structured_code_has_a_straight_spine_and_no_crossings() {
    let if_then = [(0, 1), (0, 2), (1, 2), (2, 3)];
    let diamond = [(0, 1), (0, 2), (1, 3), (2, 3)];
    let while_loop = [(0, 1), (1, 2), (1, 3), (2, 1)];
    let until_loop = [(0, 1), (1, 3), (1, 2), (2, 1)];
    let do_while = [(0, 1), (1, 2), (2, 1), (2, 3)];
    let do_until = [(0, 1), (1, 2), (2, 3), (2, 1)];
    for pairs in [if_then, diamond, while_loop, until_loop, do_while, do_until] {
        let layout = blocks(4, &pairs);
        assert_eq!(crossings(&pairs, &layout), 0, "{pairs:?}");
        assert!([1, 3].iter().all(|&node| layout.nodes[node].x == layout.nodes[0].x), "{pairs:?}");
    }
}

#[test]
fn code_returns_to_the_spine_after_a_guard() {
    let layout = blocks(4, &[(0, 1), (0, 2), (2, 3)]);
    assert_eq!(layout.nodes[3].x, layout.nodes[0].x);
}

#[test]
fn an_else_if_chain_does_not_drift() {
    let arms = (0..40).step_by(2).flat_map(|test| [(test, test + 1), (test, test + 2), (test + 1, 41)]);
    let pairs: Vec<_> = arms.chain([(40, 41)]).collect();
    let layout = blocks(42, &pairs);
    assert!(layout.size.width <= 450);
    assert_eq!(crossings(&pairs, &layout), 0);
}

#[test]
fn huge_graphs_need_little_stack() {
    let mut rng = Rng::with_seed(1);
    let chain = |count: usize| (1..count).map(|node| (node - 1, node));
    let graphs = [
        links(chain(100_000)),
        links(chain(30_000).chain((0..30_000).map(|node| (node, 30_000)))),
        links((1..=10_000).flat_map(|arm| [(0, arm), (arm, 10_001)])),
        links(chain(2_001).chain((0..1_000).map(|depth| (1_999 - depth, depth)))),
        links((0..30_000).flat_map(|node| [(node, node / 2 * 2 + 2), (node, node / 2 * 2 + 3)])),
        links(chain(20_000).chain((0..20_000).map(|node| (node, rng.usize(..20_000))))),
    ];
    let lay_out = move || {
        for links in graphs {
            let sizes = vec![BLOCK; links.iter().map(|link| link.to + 1).max().unwrap()];
            check_each(&sizes, &links, &flow(&sizes, &links));
        }
        let comb = links((1..100_000).map(|node| ((node - 1) / 2 * 2, node)));
        let sizes = vec![BLOCK; 100_000];
        check_each(&sizes, &comb, &tree(&sizes, &comb));
    };
    std::thread::Builder::new().stack_size(128 << 10).spawn(lay_out).unwrap().join().unwrap();
}

#[test]
fn forests_are_tidy() {
    for_random_graphs(|rng, sizes, _| {
        let mut names: Vec<usize> = (0..sizes.len()).collect();
        rng.shuffle(&mut names);
        let non_roots: Vec<usize> = (1..sizes.len()).filter(|_| rng.u8(..8) > 0).collect();
        let links = links(non_roots.iter().map(|&node| (names[rng.usize(..node)], names[node])));
        let layout = tree(sizes, &links);
        check_each(sizes, &links, &layout);
        check_nodes_are_clear(&layout);
        let centre = |node: usize| layout.nodes[node].x + layout.nodes[node].width / 2;
        for parent in 0..sizes.len() {
            let children: Vec<_> =
                links.iter().filter(|link| link.from == parent).map(|link| centre(link.to)).collect();
            assert!(children.is_sorted());
            if let (Some(first), Some(last)) = (children.first(), children.last()) {
                assert_eq!(centre(parent), (first + last) / 2);
            }
        }
        let segments = segments(&layout);
        for &(a, first) in &segments {
            assert!(
                segments.iter().all(|&(b, second)| links[a].from == links[b].from || !touch(first, second))
            );
        }
    });
}

#[test]
fn a_leaf_tucks_in_above_its_siblings_children() {
    let layout = tree(&[BLOCK; 6], &links([(0, 1), (0, 2), (2, 3), (2, 4), (2, 5)]));
    assert_eq!(layout.nodes[1].x, layout.nodes[3].x);
}
