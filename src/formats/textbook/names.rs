//! What each name of an untyped figure is: a variable, an array or a pointer, and of which type.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::expressions::number;
use super::{Action, Expr, Form, Item, MEMORY, Word};
use crate::ir::{Op, Type, Typing};

/// Where the variables whose address is taken start in memory.
const FIRST_ADDRESS: usize = 5000;

/// A variable is a bool if it is assigned only conditions, and a float if it is ever assigned one.
pub struct Typed<'s>(FxHashMap<&'s str, Type>);

pub fn wider(one: Type, other: Type) -> Type {
    [Type::F64, Type::I64].into_iter().find(|&ty| one == ty || other == ty).unwrap_or(Type::BOOL)
}

impl<'s> Expr<'s> {
    /// Inner ones first.
    fn visit(&mut self, visitor: &mut dyn FnMut(&mut Expr<'s>)) {
        self.args.iter_mut().for_each(|arg| arg.visit(visitor));
        visitor(self);
    }

    fn name(&self) -> Option<&'s str> {
        if let Form::Name(name) | Form::Element(name) = self.form { Some(name.text) } else { None }
    }
}

pub fn settle<'s>(items: &mut [Item<'s>]) -> Typed<'s> {
    let statements = items
        .iter_mut()
        .filter_map(|item| if let Item::Statement(found) = item { Some(found) } else { None });
    let (mut assignments, mut others): (Vec<_>, Vec<_>) =
        statements.partition(|found| matches!(found.action, Action::Assign));
    lower_pointers(
        &mut assignments.iter_mut().chain(&mut others).flat_map(|found| &mut found.exprs).collect::<Vec<_>>(),
    );
    infer(&mut assignments.iter_mut().flat_map(|found| found.exprs.as_chunks_mut().0).collect::<Vec<_>>())
}

/// A name that is both indexed and used alone is a pointer. A variable whose address is taken lives in memory.
fn lower_pointers(exprs: &mut [&mut Expr]) {
    let (mut scalars, mut addresses) = (FxHashSet::default(), IndexMap::new());
    for expr in exprs.iter_mut() {
        expr.visit(&mut |expr| match expr.form {
            Form::Name(name) => _ = scalars.insert(name.text),
            Form::Address(name) => {
                let next = (FIRST_ADDRESS + addresses.len()) as i64;
                addresses.entry(name.text).or_insert(next);
            }
            _ => {}
        });
    }
    let in_memory = |span, address| Form::Element(Word { text: MEMORY, span }).of([address]);
    let variable =
        |name: Word<'_>| addresses.get(name.text).map(|&address| in_memory(name.span, number(address)));
    for expr in exprs {
        expr.visit(&mut |expr| {
            *expr = match expr.form {
                Form::Address(name) => number(addresses[name.text]),
                Form::Name(name) if let Some(cell) = variable(name) => cell,
                Form::Element(name)
                    if name.text != MEMORY
                        && (scalars.contains(name.text) || addresses.contains_key(name.text)) =>
                {
                    let base = match addresses.get(name.text) {
                        Some(&address) if !scalars.contains(name.text) => number(address),
                        _ => variable(name).unwrap_or(Form::Name(name).of([])),
                    };
                    in_memory(name.span, Form::Operation(Op::Add).of([base, expr.args.remove(0)]))
                }
                _ => return,
            }
        });
    }
}

/// Starts each assigned variable as a bool, and widens it until it holds all that it is assigned.
fn infer<'s>(assignments: &mut [&mut [Expr<'s>; 2]]) -> Typed<'s> {
    let mut typed = Typed(FxHashMap::default());
    let mut readers: FxHashMap<&str, Vec<usize>> = FxHashMap::default();
    for (index, [place, value]) in assignments.iter_mut().map(|pair| &mut **pair).enumerate() {
        if let Form::Name(name) = place.form {
            typed.0.insert(name.text, Type::BOOL);
        }
        value.visit(&mut |expr| {
            expr.name().into_iter().for_each(|name| readers.entry(name).or_default().push(index))
        });
    }
    let mut pending: Vec<usize> = (0..assignments.len()).collect();
    while let Some(index) = pending.pop() {
        let [place, value] = &*assignments[index];
        let (before, name) = (typed.of(place), place.name().expect("a place has a name"));
        let after = wider(before, typed.of(value));
        if after != before {
            typed.0.insert(name, after);
            pending.extend(readers.get(name).into_iter().flatten());
        }
    }
    typed
}

impl Typed<'_> {
    /// For an array, that of its elements.
    pub fn of_name(&self, name: &str) -> Type {
        self.0.get(name).copied().unwrap_or(Type::I64)
    }

    pub fn of(&self, expr: &Expr) -> Type {
        match expr.form {
            Form::Literal(constant) => constant.ty,
            Form::Name(name) | Form::Element(name) => self.of_name(name.text),
            Form::Truth => Type::BOOL,
            Form::Operation(op) if matches!(op.info().typing, Typing::Compare(_)) => Type::BOOL,
            Form::Operation(_) | Form::Phi => self.of_operands(expr),
            Form::Unknown | Form::Address(_) | Form::Call(_) | Form::CallWithParams(..) => Type::I64,
        }
    }

    /// The one type that an operation takes all its operands as.
    pub fn of_operands(&self, expr: &Expr) -> Type {
        let widest = expr.args.iter().map(|arg| self.of(arg)).fold(Type::BOOL, wider);
        let Form::Operation(op) = expr.form else { return widest };
        match op.info().typing {
            Typing::Unary(class) | Typing::Binary(class) if !class.admits(widest) => Type::I64,
            _ => widest,
        }
    }
}
