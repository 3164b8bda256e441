//! CFGs as files: SVG in the page's layout, and DOT for Graphviz. Names stay text in both.

use super::{Arrow, Node, Picture, Session};
use crate::layout::{Point, Rect, Size};

const STYLE: &str = "text{font:12px 'JetBrains Mono','DejaVu Sans Mono',Menlo,monospace;fill:#1c2230;white-space:pre}\
    .title,.name{font-weight:700}.label{font-size:10px;fill:#555e70}\
    .block{fill:#fff;stroke:#555e70}.unreachable{stroke-dasharray:4 3}\
    .edge{fill:none;stroke:#555e70;marker-end:url(#arrow)}.back{stroke:#7a3fc4;stroke-dasharray:6 3}";
const ARROW: &str = "<marker id=\"arrow\" viewBox=\"0 0 8 8\" refX=\"8\" refY=\"4\" markerWidth=\"8\" markerHeight=\"8\" \
    orient=\"auto\"><path d=\"M0 0L8 4L0 8z\" fill=\"#555e70\"/></marker>";
const HEADING: i32 = 24;

impl Session {
    fn pictures(&mut self, step: u32, phi: bool) -> impl Iterator<Item = (String, Size, Picture)> {
        self.history.module().funcs().map(move |func| {
            let (size, picture) = self.whole_cfg(step, func, phi);
            (self.history.module().func_name(func), size, picture)
        })
    }

    /// The functions stand side by side.
    pub fn svg(&mut self, step: u32, phi: bool) -> String {
        let (mut body, mut width, mut height) = (String::new(), 0, 0);
        for (name, size, picture) in self.pictures(step, phi) {
            body += &format!(
                "<g transform=\"translate({width} {HEADING})\">\n{}",
                svg_text(16, 0, "name", &name)
            );
            body.extend(picture.edges.iter().map(svg_edge).chain(picture.nodes.iter().map(svg_node)));
            body += "</g>\n";
            width += size.width.max(8 * name.chars().count() as i32 + 32);
            height = height.max(size.height + HEADING);
        }
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n\
             <style>{STYLE}</style>\n{ARROW}\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n{body}</svg>\n"
        )
    }

    /// Each function is a cluster.
    pub fn dot(&mut self, step: u32, phi: bool) -> String {
        let mut text = String::from("digraph {\n  node [shape=box, fontname=monospace];\n");
        for (index, (name, _, picture)) in self.pictures(step, phi).enumerate() {
            let id = |block: &str| format!("\"{index}.{}\"", dot_escape(block));
            text += &format!("  subgraph cluster_{index} {{\n    label=\"{}\";\n", dot_escape(&name));
            for node in &picture.nodes {
                let lines: String =
                    node.lines.iter().map(|line| format!("  {}\\l", dot_escape(&line.text))).collect();
                text +=
                    &format!("    {} [label=\"{}:\\l{lines}\"];\n", id(&node.block), dot_escape(&node.title));
            }
            for Arrow { ends: (from, to), label, back, .. } in &picture.edges {
                let label = dot_escape(label.as_deref().unwrap_or_default());
                let style = if *back { "dashed" } else { "solid" };
                text += &format!("    {} -> {} [label=\"{label}\", style={style}];\n", id(from), id(to));
            }
            text += "  }\n";
        }
        text + "}\n"
    }
}

fn dot_escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
}

fn svg_text(x: i32, y: i32, class: &str, text: &str) -> String {
    let escaped = text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    format!("<text x=\"{x}\" y=\"{y}\" class=\"{class}\">{escaped}</text>\n")
}

fn svg_node(node: &Node) -> String {
    let Rect { x, y, width, height } = node.rect;
    let class = if node.unreachable { "block unreachable" } else { "block" };
    let frame = format!(
        "<rect x=\"{x}\" y=\"{y}\" width=\"{width}\" height=\"{height}\" rx=\"4\" class=\"{class}\"/>\n"
    );
    let lines =
        (0..).zip(&node.lines).map(|(row, line)| svg_text(x + 8, y + 40 + 16 * row, "line", &line.text));
    [frame, svg_text(x + 8, y + 17, "title", &node.title)].into_iter().chain(lines).collect()
}

fn svg_edge(edge: &Arrow) -> String {
    let points: Vec<String> = edge.points.iter().map(|Point { x, y }| format!("{x},{y}")).collect();
    let class = if edge.back { "edge back" } else { "edge" };
    let label = edge
        .label
        .as_ref()
        .map(|label| svg_text(edge.points[0].x + 4, edge.points[0].y + 11, "label", label));
    format!("<polyline points=\"{}\" class=\"{class}\"/>\n{}", points.join(" "), label.unwrap_or_default())
}
