//! Prints the rows of each size side by side, as Markdown.

use crate::rows::Row;

/// There is one column of rows for each size, smallest first.
pub fn print(title: &str, sizes: &[usize], columns: &[Vec<Row>]) {
    let times: String = sizes.iter().map(|size| format!(" {}k, ms |", size / 1000)).collect();
    println!("### Native: {title}\n");
    println!("| Work |{times} Time grows | Cold, it grows | Peak, MB | Peak grows | Steps | Steps grow |");
    println!("|---|{}", "--:|".repeat(sizes.len() + 6));
    for (index, largest) in columns[columns.len() - 1].iter().enumerate() {
        let across =
            |figure: fn(&Row) -> f64| columns.iter().map(|rows| figure(&rows[index])).collect::<Vec<_>>();
        let times = across(|row| row.cost.milliseconds);
        println!(
            "| {} | {} | {} | {} | {} | {} | {} | {} |",
            largest.name,
            times.iter().map(|&time| figure(time)).collect::<Vec<_>>().join(" | "),
            growth(&times),
            growth(&across(|row| row.cost.cold_milliseconds)),
            figure(largest.cost.bytes / 1e6),
            growth(&across(|row| row.cost.bytes)),
            largest.steps.map_or(String::new(), |steps| steps.to_string()),
            growth(&across(|row| row.steps.unwrap_or(0).into())),
        );
    }
    println!();
}

fn figure(number: f64) -> String {
    format!("{number:.*}", if number < 1.0 { 3 } else { 1 })
}

fn growth(figures: &[f64]) -> String {
    let ratios =
        figures.windows(2).filter(|pair| pair[0] > 0.0).map(|pair| format!("{:.1}", pair[1] / pair[0]));
    ratios.collect::<Vec<_>>().join(", ")
}
