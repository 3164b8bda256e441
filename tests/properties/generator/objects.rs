//! The object types and globals of a random program, and the code that uses them.

use fastrand::Rng;

use super::{Body, Named, Signature, named, scalar};

/// A type, and whether the field is mutable.
type Fields = Vec<(String, bool)>;

enum Shape {
    Tuple(Fields),
    /// Its first constructor holds only scalars, so that values can be finite.
    Data(Vec<(String, Fields)>),
    /// `array` or `vector`. All have three elements.
    Sequence(&'static str, Vec<String>),
    Weak(String),
    /// The function that all its closures have, and how many of its parameters they capture.
    Closure(usize, usize),
}

#[derive(Default)]
pub struct World {
    types: Vec<(String, Shape)>,
    /// With whether it is mutable.
    globals: Vec<(Named, bool)>,
    /// The types that `show` is declared with, if it is.
    shown: Option<String>,
    pub signatures: Vec<Signature>,
    /// The functions from here on are for closures, and call nothing.
    pub first_leaf: usize,
    /// It uses exceptions and effects.
    pub has_control: bool,
}

fn spell(fields: &Fields) -> String {
    let list: Vec<String> =
        fields.iter().map(|(ty, mutable)| format!("{}{ty}", if *mutable { "mut " } else { "" })).collect();
    if list.is_empty() { String::new() } else { format!("({})", list.join(", ")) }
}

impl World {
    pub fn new(rng: &mut Rng) -> Self {
        let mut world = World { first_leaf: rng.usize(1..5), has_control: rng.bool(), ..World::default() };
        let mut leaves = Vec::new();
        if rng.usize(0..8) > 0 {
            world.add_types(rng, &mut leaves);
        }
        world
            .signatures
            .push(Signature { params: vec![named("n", "i64"), named("flag", "bool")], results: Vec::new() });
        for _ in 1..world.first_leaf {
            let signature = world.signature(rng);
            world.signatures.push(signature);
        }
        if world.has_control && world.first_leaf > 1 {
            world.signatures[world.first_leaf - 1].results = vec!["i64".into()];
        }
        world.signatures.extend(leaves);
        world.globals = (0..rng.usize(0..4))
            .map(|index| (named(format!("g{index}"), world.any(rng)), rng.usize(0..3) == 0))
            .collect();
        world.shown = (rng.usize(0..4) == 0).then(|| if rng.bool() { "bool".into() } else { world.any(rng) });
        world
    }

    fn signature(&self, rng: &mut Rng) -> Signature {
        let params = (0..rng.usize(0..4)).map(|index| named(format!("a{index}"), self.any(rng))).collect();
        Signature { params, results: (0..rng.usize(0..3)).map(|_| self.any(rng)).collect() }
    }

    fn add_types(&mut self, rng: &mut Rng, leaves: &mut Vec<Signature>) {
        let datatypes = rng.usize(0..5).div_ceil(2);
        self.types.extend((0..datatypes).map(|index| (format!("D{index}"), Shape::Data(Vec::new()))));
        for index in 0..rng.usize(2..7) {
            let shape = match if index == 0 { 0 } else { rng.usize(0..12) } {
                0..3 => Shape::Tuple(self.fields(rng, 1, 0)),
                3..6 => Shape::Tuple(self.fields(rng, 1, 2)),
                6..10 => {
                    let row = self.fields(rng, 1, 0).into_iter().take(2).map(|field| field.0).collect();
                    Shape::Sequence(if rng.usize(0..3) == 0 { "vector" } else { "array" }, row)
                }
                10 => Shape::Weak(self.any(rng)),
                _ => {
                    let mut leaf = self.signature(rng);
                    leaf.results = vec![self.any(rng)];
                    let captures = rng.usize(0..=leaf.params.len());
                    leaves.push(leaf);
                    Shape::Closure(self.first_leaf + leaves.len() - 1, captures)
                }
            };
            let name = match &shape {
                Shape::Tuple(fields) => spell(fields),
                Shape::Sequence(kind, row) => format!("{kind}<{}>", row.join(", ")),
                Shape::Weak(target) => format!("weak<{target}>"),
                _ => format!("F{index}"),
            };
            self.types.push((name, shape));
        }
        for data in 0..datatypes {
            let mut ctors =
                vec![(format!("C{data}x0"), (0..rng.usize(0..2)).map(|_| (scalar(rng), false)).collect())];
            ctors.extend(
                (1..rng.usize(1..5)).map(|index| (format!("C{data}x{index}"), self.fields(rng, 0, 1))),
            );
            self.types[data].1 = Shape::Data(ctors);
        }
    }

    /// `mutable` of every three fields are.
    fn fields(&self, rng: &mut Rng, least: usize, mutable: usize) -> Fields {
        (0..rng.usize(least..4)).map(|_| (self.any(rng), rng.usize(0..3) < mutable)).collect()
    }

    /// Plain tuples come up most, as most of the passes are about them.
    pub fn any(&self, rng: &mut Rng) -> String {
        let plain = self.types.iter().find(|ty| matches!(ty.1, Shape::Tuple(_)));
        match (rng.usize(0..10), plain, rng.choice(&self.types)) {
            (0..2, Some(ty), _) | (2..6, _, Some(ty)) => ty.0.clone(),
            _ => scalar(rng),
        }
    }

    pub fn is_object(&self, ty: &str) -> bool {
        self.shape(ty).is_some()
    }

    fn shape(&self, ty: &str) -> Option<&Shape> {
        self.types.iter().find(|known| known.0 == ty).map(|known| &known.1)
    }
}

impl Body<'_> {
    pub fn declarations(&mut self) -> String {
        let world = self.world;
        let mut lines = Vec::from_iter(world.has_control.then(|| super::control::PRELUDE.to_string()));
        for (name, shape) in &world.types {
            match shape {
                Shape::Data(ctors) => {
                    let ctors: Vec<String> =
                        ctors.iter().map(|(ctor, fields)| format!("{ctor}{}", spell(fields))).collect();
                    lines.push(format!("data {name} = {}", ctors.join(" | ")));
                }
                &Shape::Closure(func, captures) => {
                    let Signature { params, results } = &world.signatures[func];
                    let open: Vec<&str> = params[captures..].iter().map(|param| &*param.ty).collect();
                    lines.push(format!("type {name} = fn({}) -> {}", open.join(", "), results[0]));
                }
                _ => {}
            }
        }
        for (index, (global, mutable)) in world.globals.iter().enumerate() {
            let earlier = world.globals[..index].iter().find(|other| other.0.ty == global.ty);
            let value =
                earlier.map_or_else(|| self.literal(&global.ty), |other| format!("@{}", other.0.name));
            let (export, var) =
                (if self.one_in(8) { "export " } else { "" }, if *mutable { "var " } else { "" });
            lines.push(format!("{export}global {var}{}: {} = {value}", global.name, global.ty));
        }
        lines.extend(world.shown.iter().map(|ty| format!("extern fn show(x: {ty})")));
        lines.push("fn tiny(a: i64, b: i64) -> i64 {\nret sub(a, b)\n}\n".into());
        lines.push(self.recursive_function());
        lines.join("\n")
    }

    fn list<'t>(&mut self, types: impl IntoIterator<Item = &'t String>, depth: Option<usize>) -> String {
        let mut one = |ty: &String| match depth {
            Some(depth) => self.expression(ty, depth),
            None => self.literal(ty),
        };
        types.into_iter().map(&mut one).collect::<Vec<_>>().join(", ")
    }

    /// Without a depth, it holds only literals.
    pub fn construction(&mut self, ty: &str, depth: Option<usize>) -> Option<String> {
        let world = self.world;
        Some(match world.shape(ty)? {
            Shape::Tuple(fields) => {
                let field = |(ty, mutable): &(String, bool)| {
                    format!("{}{}", if *mutable { "mut " } else { "" }, self.list([ty], depth))
                };
                format!("tuple({})", fields.iter().map(field).collect::<Vec<_>>().join(", "))
            }
            Shape::Data(ctors) => {
                match &ctors[if depth.is_some() { self.rng.usize(0..ctors.len()) } else { 0 }] {
                    (ctor, fields) if fields.is_empty() => ctor.clone(),
                    (ctor, fields) => {
                        format!("{ctor}({})", self.list(fields.iter().map(|field| &field.0), depth))
                    }
                }
            }
            Shape::Sequence(kind, row) if depth.is_some() && self.one_in(3) => {
                format!(
                    "{kind}of<{}>({})",
                    row.len(),
                    self.list(row.iter().cycle().take(3 * row.len()), Some(0))
                )
            }
            Shape::Sequence("array", row) => format!("array(3, {})", self.list(row, depth)),
            Shape::Sequence(_, row) => {
                let array = self.named_of_type(&format!("array<{}>", row.join(", ")));
                format!("freeze({})", array.unwrap_or_else(|| format!("array(3, {})", self.list(row, depth))))
            }
            Shape::Weak(target) => format!("weak({})", self.list([target], depth)),
            &Shape::Closure(func, captures) => {
                format!(
                    "closure f{func}({})",
                    self.list(world.signatures[func].params[..captures].iter().map(|param| &param.ty), depth)
                )
            }
        })
    }

    fn index(&mut self) -> String {
        if self.rng.bool() {
            self.pick("0 1 2").into()
        } else {
            format!("urem({}, 3)", self.expression("i64", 0))
        }
    }

    /// A way to get a value of this type out of a global, or out of an object that is in scope.
    pub fn extraction(&mut self, ty: &str) -> Option<String> {
        let world = self.world;
        let mut ways: Vec<String> = world
            .globals
            .iter()
            .filter(|global| global.0.ty == ty)
            .map(|global| format!("@{}", global.0.name))
            .collect();
        for Named { name, ty: held } in [self.vars.clone(), self.values.clone()].concat() {
            match world.shape(&held) {
                Some(Shape::Tuple(fields)) => {
                    ways.extend(
                        (0..fields.len())
                            .filter(|&index| fields[index].0 == ty)
                            .map(|index| format!("field<{index}>({name})")),
                    );
                }
                Some(Shape::Sequence(_, row)) => {
                    ways.extend((ty == "i64").then(|| format!("length({name})")));
                    ways.extend(
                        (0..row.len())
                            .filter(|&index| row[index] == ty)
                            .map(|index| format!("at<{index}>({name}, {})", self.index())),
                    );
                }
                Some(Shape::Weak(target)) if target == ty => ways.push(format!("weakget({name})")),
                Some(Shape::Weak(_)) if ty == "bool" => ways.push(format!("alive({name})")),
                Some(&Shape::Closure(func, captures))
                    if self.index < world.first_leaf && world.signatures[func].results[0] == ty =>
                {
                    let args = world.signatures[func].params[captures..]
                        .iter()
                        .map(|param| format!(", {}", self.expression(&param.ty, 0)));
                    ways.push(format!("apply({name}{})", args.collect::<String>()));
                }
                _ => {}
            }
        }
        self.rng.choice(ways)
    }

    /// Writes to an object, reads it into a new name, compares it or hands it over.
    pub fn object_statement(&mut self) -> Option<String> {
        let world = self.world;
        let objects: Vec<Named> = self
            .vars
            .iter()
            .chain(&self.values)
            .filter(|value| world.is_object(&value.ty))
            .cloned()
            .collect();
        let Named { name, ty } = self.rng.choice(objects)?;
        let write = self.rng.bool();
        Some(match (world.shape(&ty)?, self.rng.usize(0..24)) {
            (Shape::Sequence("array", _), 0) => format!("print(same({name}, {}))", self.expression(&ty, 1)),
            (Shape::Tuple(_) | Shape::Data(_) | Shape::Sequence(..), 1) => {
                format!("print(equal({name}, {}))", self.expression(&ty, 1))
            }
            (_, 2) if let Some(shown) = &world.shown => format!("call show({})", self.expression(shown, 1)),
            (_, 3 | 4) if let Some((global, _)) = world.globals.iter().find(|global| global.1) => {
                format!("@{} = {}", global.name, self.expression(&global.ty, 1))
            }
            (_, 5) if self.one_in(3) => format!("print({name})"),
            (Shape::Tuple(fields), _) => self.access(&name, "", fields, write),
            (Shape::Sequence(kind, row), _) => {
                let (field, index) = (self.rng.usize(0..row.len()), self.index());
                match write && *kind == "array" {
                    true => format!("setat<{field}>({name}, {index}, {})", self.expression(&row[field], 1)),
                    false => self.observe(format!("at<{field}>({name}, {index})"), &row[field]),
                }
            }
            (Shape::Data(ctors), _) => self.case(&name, ctors, write),
            _ => return None,
        })
    }

    fn access(&mut self, object: &str, ctor: &str, fields: &Fields, write: bool) -> String {
        let index = self.rng.usize(0..fields.len());
        match &fields[index] {
            (ty, true) if write => format!("setfield<{ctor}{index}>({object}, {})", self.expression(ty, 1)),
            (ty, _) => self.observe(format!("field<{ctor}{index}>({object})"), ty),
        }
    }

    /// Prints a scalar, and gives an object a name for later statements.
    fn observe(&mut self, read: String, ty: &str) -> String {
        if !self.world.is_object(ty) {
            return format!("print({read})");
        }
        let value = self.fresh(ty.into());
        self.values.push(value.clone());
        format!("{} = {read}", value.name)
    }

    /// Arms of their own that join again, so the code around them keeps its shape.
    fn case(&mut self, tested: &str, ctors: &[(String, Fields)], write: bool) -> String {
        let join = self.fresh("i64".into());
        let (label, skipped) = (format!("k{}", self.names), self.rng.usize(0..ctors.len() * 2));
        let (mut arms, mut blocks) = (String::new(), String::new());
        for (index, (ctor, fields)) in ctors.iter().enumerate().filter(|arm| arm.0 != skipped) {
            let scope = (self.values.clone(), self.recent.clone());
            arms += &format!(", {ctor}: {label}_{index}");
            blocks += &format!("{label}_{index}:\n");
            if !fields.is_empty() {
                blocks += &(self.access(tested, &format!("{ctor}, "), fields, write) + "\n");
                blocks.extend(
                    self.one_in(5).then(|| self.object_statement()).flatten().map(|line| line + "\n"),
                );
            }
            blocks += &format!("jump {label}({index})\n");
            (self.values, self.recent) = scope;
        }
        let default = if skipped < ctors.len() || self.one_in(4) {
            format!(", else: {label}(-1)")
        } else {
            String::new()
        };
        format!("case {tested}{arms}{default}\n{blocks}{label}({0}: i64):\nprint({0})", join.name)
    }
}
