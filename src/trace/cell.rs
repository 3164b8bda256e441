//! What a step does to a table of facts.

#[derive(Clone, Copy, PartialEq)]
pub enum Change {
    /// The value replaces what the cell held.
    Sets,
    /// The value joins those in the cell.
    Adds,
    /// The value that joined last leaves.
    Pops,
    /// The whole row leaves.
    Drops,
    /// The value stands above the table, as a worklist does, with the column as its label.
    Shows,
    /// The CFG's blocks and edges are faint until a step reveals them.
    Reveals,
    /// The views mark the fact, though the sentence does not name it.
    Cites,
}

#[derive(Clone, Copy)]
pub struct Cell {
    pub change: Change,
    /// One placeholder. A list stands for a row for each of its items.
    pub row: &'static str,
    /// A text, or one placeholder. Nothing is entered under an empty text.
    pub column: &'static str,
    pub value: &'static str,
    /// The CFG shows it in the row's block, or beside the row's instruction; with this text until it is set.
    pub drawn: Option<&'static str>,
}

impl Cell {
    const fn new(change: Change, row: &'static str, column: &'static str, value: &'static str) -> Self {
        Self { change, row, column, value, drawn: None }
    }

    pub const fn sets(row: &'static str, column: &'static str, value: &'static str) -> Self {
        Self::new(Change::Sets, row, column, value)
    }

    pub const fn adds(row: &'static str, column: &'static str, value: &'static str) -> Self {
        Self::new(Change::Adds, row, column, value)
    }

    pub const fn pops(row: &'static str, column: &'static str) -> Self {
        Self::new(Change::Pops, row, column, "")
    }

    pub const fn drops(row: &'static str) -> Self {
        Self::new(Change::Drops, row, "", "")
    }

    pub const fn shows(label: &'static str, value: &'static str) -> Self {
        Self::new(Change::Shows, "", label, value)
    }

    pub const fn reveals(what: &'static str) -> Self {
        Self::new(Change::Reveals, what, "", "")
    }

    pub const fn cites(what: &'static str) -> Self {
        Self::new(Change::Cites, what, "", "")
    }

    pub const fn drawn(self, until_set: &'static str) -> Self {
        Self { drawn: Some(until_set), ..self }
    }
}

impl Change {
    /// To the values that one cell holds.
    pub fn apply<T>(self, held: &mut Vec<T>, value: T) {
        match self {
            Change::Sets => *held = vec![value],
            Change::Adds => held.push(value),
            _ => _ = held.pop(),
        }
    }
}
