//! Reads the lines of a figure: labels, statements and edges.

use super::expressions::number;
use super::tokens::{Token, Tokens};
use super::{Action, Expr, Figure, Form, Item, Statement, Word};
use crate::formats::lexer::Parsed;
use crate::ir::{Diagnostic, Op, Typing};

const GOTO: &[&str] = &["goto", "jump", "jmp", "br", "->"];
const IF_TRUE: &[&str] = &["if", "ifTrue", "if_true", "ifnz", "tjump"];
const IF_FALSE: &[&str] = &["ifFalse", "if_false", "ifnot", "ifz", "unless", "fjump"];
const UPDATES: [(&str, Op); 4] = [("+=", Op::Add), ("-=", Op::Sub), ("*=", Op::Mul), ("/=", Op::Div)];
const STRUCTURED: &[&str] = &["while", "for", "do", "else", "repeat", "switch", "{", "}"];
const USE_JUMPS: &str = "three-address code has only labels and jumps, as in `if i < n goto L1`";

pub struct Parser<'s> {
    pub tokens: Tokens<'s>,
    /// How many the statement has had so far.
    pub operands: usize,
    figure: Figure<'s>,
}

/// A number, or a name like `d3` or `s3`. It starts a block only if something jumps to it.
pub fn names_statement(label: &str) -> bool {
    label.strip_prefix(['d', 's', 'S']).unwrap_or(label).parse::<u32>().is_ok()
}

impl<'s> Parser<'s> {
    pub fn read(text: &'s str) -> Result<Figure<'s>, Vec<Diagnostic>> {
        let mut parser = Parser { tokens: Tokens::new(text), operands: 0, figure: Figure::default() };
        let mut errors = Vec::new();
        while parser.tokens.token != Token::End && errors.len() < Diagnostic::MOST {
            errors.extend(parser.line().err());
            while !parser.tokens.at_line_end() {
                parser.tokens.advance();
            }
            parser.tokens.advance();
        }
        if errors.is_empty() { Ok(parser.figure) } else { Err(errors) }
    }

    fn line(&mut self) -> Parsed<()> {
        let (mut number, mut follows_label) = (None, false);
        while !self.tokens.at_line_end() {
            let start = self.tokens.span;
            if self.tokens.eat(&[";"]) || (self.tokens.next().at_line_end() && self.tokens.eat(&["?"])) {
                continue;
            } else if self.at_edges() {
                self.edges()?;
            } else if let Some(label) = self.label() {
                number =
                    names_statement(label.text).then(|| self.tokens.word(start.to(self.tokens.previous)));
                self.figure.items.push(Item::Label(label, std::mem::replace(&mut follows_label, true)));
                continue;
            } else {
                self.operands = 0;
                let (action, exprs) = self.statement()?;
                self.add(Statement {
                    action,
                    exprs,
                    span: start.to(self.tokens.previous),
                    number: number.take(),
                })?;
            }
            follows_label = false;
            if !self.tokens.at_statement_end() {
                return Err(self.tokens.unexpected("the end of the statement"));
            }
        }
        Ok(())
    }

    fn add(&mut self, statement: Statement<'s>) -> Parsed<()> {
        let is_place = |expr: &Expr| matches!(expr.form, Form::Name(_) | Form::Element(_));
        if matches!(statement.action, Action::Assign) && !statement.exprs.iter().step_by(2).all(is_place) {
            return Err(Diagnostic::new(statement.span, "only a variable or an element can be assigned"));
        }
        self.figure.items.push(Item::Statement(statement));
        Ok(())
    }

    /// `L1:`, `label L1`, `B1` alone, `(3)`, `3)`, `3.`, `3:` or `3`.
    fn label(&mut self) -> Option<Word<'s>> {
        let mut ahead = self.tokens;
        let has_keyword = ahead.next().at_label() && ahead.eat(&["label"]);
        let is_bracketed = ahead.eat(&["("]);
        let (token, label) = (ahead.token, ahead.advance());
        let is_marked = ahead.eat(if token == Token::Number { &[")", ":", "."] } else { &[":"] });
        let is_heading = label.text.ends_with(char::is_numeric)
            || ["entry", "Entry", "ENTRY", "Exit", "EXIT"].contains(&label.text);
        let is_label = match token {
            Token::Number => {
                label.text.parse::<u32>().is_ok()
                    && (is_marked || (!is_bracketed && (ahead.token == Token::Name || ahead.at_line_end())))
            }
            Token::Name => !is_bracketed && (has_keyword || is_marked || (is_heading && ahead.at_line_end())),
            _ => false,
        };
        is_label.then(|| {
            ahead.eat(&[":"]);
            self.tokens = ahead;
            label
        })
    }

    fn at_edges(&self) -> bool {
        let mut ahead = self.tokens;
        while ahead.at_label() && ahead.next().at(&[","]) {
            ahead = ahead.next().next();
        }
        ahead.at_label() && ahead.next().at(&["->"])
    }

    /// `A -> B, C`, `A, B -> C`, `A -> B -> C`, or `A -> B, B -> C`.
    fn edges(&mut self) -> Parsed<()> {
        const MOST_EDGES: usize = 4_000_000;
        let mut sources = self.targets(false)?;
        while self.tokens.eat(&["->"]) {
            if self.tokens.at_statement_end() {
                self.figure.edges.extend(sources.iter().map(|&from| (from, None)));
                break;
            }
            let targets = self.targets(true)?;
            if sources.len().saturating_mul(targets.len())
                > MOST_EDGES.saturating_sub(self.figure.edges.len())
            {
                return Err(Diagnostic::new(
                    self.tokens.previous,
                    "there are more than the limit of 4 million edges",
                ));
            }
            let from_each = |&from| targets.iter().map(move |&to| (from, Some(to)));
            self.figure.edges.extend(sources.iter().flat_map(from_each));
            sources = if self.tokens.eat(&[","]) { self.targets(false)? } else { targets };
        }
        Ok(())
    }

    /// It may stop before a comma that starts another edge.
    fn targets(&mut self, may_stop: bool) -> Parsed<Vec<Word<'s>>> {
        let has_braces = self.tokens.eat(&["{"]);
        let mut targets = Vec::new();
        while !(has_braces && self.tokens.eat(&["}"])) {
            targets.push(self.target()?);
            let starts_edge = may_stop && !has_braces && self.tokens.next().next().at(&["->"]);
            if (starts_edge || !self.tokens.eat(&[","])) && !has_braces {
                break;
            }
        }
        Ok(targets)
    }

    fn target(&mut self) -> Parsed<Word<'s>> {
        let is_bracketed = self.tokens.eat(&["("]);
        if !self.tokens.at_label() {
            return Err(self.tokens.unexpected("a label or a statement's number"));
        }
        let target = self.tokens.advance();
        if is_bracketed { self.tokens.expect(")").map(|()| target) } else { Ok(target) }
    }

    fn eat_goto(&mut self) -> bool {
        (self.tokens.next().at(&["to"]) && self.tokens.eat(&["go"]) && self.tokens.eat(&["to"]))
            || self.tokens.eat(GOTO)
    }

    /// `=`, `:=`, `←`, or `<-` with no space in it.
    fn eat_assignment(tokens: &mut Tokens) -> bool {
        let is_arrow =
            tokens.at(&["<"]) && tokens.next().at(&["-"]) && tokens.next().span.start == tokens.span.end;
        (is_arrow && tokens.eat(&["<"]) && tokens.eat(&["-"])) || tokens.eat(&["=", ":="])
    }

    fn statement(&mut self) -> Parsed<(Action<'s>, Vec<Expr<'s>>)> {
        // A keyword may be a variable's name too.
        if Self::eat_assignment(&mut self.tokens.next()) {
            return self.assignment();
        }
        Ok(if self.eat_goto() {
            (Action::Jump(self.targets(false)?.into_iter().map(Some).collect()), Vec::new())
        } else if self.tokens.at(IF_TRUE) || self.tokens.at(IF_FALSE) {
            let is_negated = self.tokens.at(IF_FALSE);
            self.tokens.advance();
            let test = self.expression()?;
            self.branch(test, is_negated)?
        } else if self.tokens.eat(&["return", "ret", "halt", "stop", "exit", "end"]) {
            (Action::Return, self.listed()?)
        } else if self.tokens.eat(&["print", "write", "output"]) {
            (Action::Print, self.listed()?)
        } else if self.tokens.eat(&["read", "input"]) {
            (
                Action::Assign,
                self.listed()?.into_iter().flat_map(|place| [place, Form::Unknown.of([])]).collect(),
            )
        } else if self.tokens.eat(&["param", "arg"]) {
            (Action::Param, vec![self.expression()?])
        } else if self.tokens.eat(&["skip", "nop", "noop"]) {
            (Action::Skip, Vec::new())
        } else if self.tokens.at(STRUCTURED) {
            return Err(self.tokens.unexpected("a statement").help(USE_JUMPS));
        } else {
            self.assignment()?
        })
    }

    /// What follows `print` or `return`, with brackets around it or without.
    fn listed(&mut self) -> Parsed<Vec<Expr<'s>>> {
        let start = self.tokens;
        if self.tokens.eat(&["("])
            && let Ok(list) = self.arguments()
            && self.tokens.at_statement_end()
        {
            return Ok(list);
        }
        (self.tokens, self.operands) = (start, 0);
        if start.at_statement_end() { Ok(Vec::new()) } else { self.expressions() }
    }

    fn branch(&mut self, test: Expr<'s>, is_negated: bool) -> Parsed<(Action<'s>, Vec<Expr<'s>>)> {
        let test = vec![Form::Truth.of([test])];
        if !is_negated && (self.tokens.at_line_end() || self.tokens.at(&[";"])) {
            return Ok((Action::Test, test));
        }
        let has_then = self.tokens.eat(&["then"]);
        let at_lone_label = self.tokens.next().at_statement_end() || self.tokens.next().at(&["else"]);
        if !(self.eat_goto() || (has_then && at_lone_label)) {
            return Err(self.tokens.unexpected("`goto`").help(USE_JUMPS));
        }
        let mut targets = vec![Some(self.target()?), None];
        if self.tokens.eat(&["else", ","]) {
            self.eat_goto();
            targets[1] = Some(self.target()?);
        }
        targets.rotate_left(is_negated.into());
        Ok((Action::Jump(targets), test))
    }

    /// An assignment, or else a call or a condition.
    fn assignment(&mut self) -> Parsed<(Action<'s>, Vec<Expr<'s>>)> {
        let start = self.tokens;
        let place = self.operand().map_err(|error| {
            match error.span == start.span && start.token != Token::Number {
                true => start.unexpected("a statement"),
                false => error,
            }
        })?;
        let update = |op, amount| Form::Operation(op).of([place.clone(), amount]);
        let value = if Self::eat_assignment(&mut self.tokens) {
            self.expression()?
        } else if let Some(&(_, op)) = UPDATES.iter().find(|update| self.tokens.eat(&[update.0])) {
            update(op, self.expression()?)
        } else if self.tokens.eat(&["++"]) {
            update(Op::Add, number(1))
        } else if self.tokens.next().next().at_statement_end()
            && self.tokens.next().at(&["-"])
            && self.tokens.eat(&["-"])
        {
            self.tokens.advance();
            update(Op::Sub, number(1))
        } else {
            let no_assignment = self.tokens.unexpected("`=`, `:=` or `←`");
            self.tokens = start;
            let expr = self.expression()?;
            let is_condition = |op: Op| {
                matches!(op.info().typing, Typing::Compare(_)) || matches!(op, Op::And | Op::Or | Op::Not)
            };
            return match expr.form {
                Form::Call(_) | Form::CallWithParams(..) => Ok((Action::Evaluate, vec![expr])),
                _ if self.tokens.at(&["->"]) => self.branch(expr, false),
                Form::Operation(op) if is_condition(op) => {
                    self.tokens.eat(&["?"]);
                    self.branch(expr, false)
                }
                _ => Err(no_assignment),
            };
        };
        Ok((Action::Assign, vec![place, value]))
    }
}
