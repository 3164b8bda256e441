//! What signatures promise: the context on entry, the effect of a call, and the check at a return.

use std::collections::BTreeMap;

use super::blame::{Demand, Loss};
use super::value::Aside;
use super::{Breach, Checked, Checker, Context, Element, Event, Loan, Symbolic};
use crate::ir::*;

/// A region that has no name is known by the number of its reference among the parameters.
#[derive(Clone, Copy, PartialEq)]
enum Region {
    Named(Name),
    Elided(usize),
}

/// The region of each reference, as an index into `regions`.
struct Signature {
    regions: Vec<Region>,
    params: Vec<usize>,
    results: Vec<usize>,
}

impl Signature {
    /// As in Rust, a result without a region has that of the parameters, if they have just one.
    fn of(module: &Module, id: Func) -> Result<Self, Breach> {
        let func = &module[id];
        let names = |param: Option<Value>, count: usize| {
            (0..count).map(move |index| *func.regions_of(param).get(index)?)
        };
        let params = func
            .params
            .iter()
            .flat_map(|&param| names(Some(param), module.types.references_in(func[param].ty)));
        let mut signature = Self { regions: Vec::new(), params: Vec::new(), results: Vec::new() };
        for (index, name) in params.enumerate() {
            let region = signature.number(name.map_or(Region::Elided(index), Region::Named));
            signature.params.push(region);
        }
        let only = (signature.regions.len() == 1).then_some(0);
        for name in names(None, func.results.iter().map(|&ty| module.types.references_in(ty)).sum()) {
            let region = name.map(|name| signature.number(Region::Named(name))).or(only);
            signature.results.push(region.ok_or(Breach::MissingRegion(id))?);
        }
        Ok(signature)
    }

    /// For an operation such as `select` or `apply`: any result may come from any argument.
    fn uniform(params: usize, results: usize) -> Self {
        Self { regions: vec![Region::Elided(0)], params: vec![0; params], results: vec![0; results] }
    }

    fn number(&mut self, region: Region) -> usize {
        self.regions.iter().position(|&known| known == region).unwrap_or_else(|| {
            self.regions.push(region);
            self.regions.len() - 1
        })
    }
}

impl Checker<'_, '_> {
    /// An unknown value of the type. `lent` is told of the fresh loan of each reference, and says where it comes from.
    fn unknown(&mut self, ty: Type, lent: &mut impl FnMut(Element) -> super::blame::Trail) -> Symbolic {
        match self.module.types[ty] {
            TypeData::Ref(hold, _) => {
                let loan = self.fresh_loan();
                let trail = Aside(lent(Element::loan(loan, hold == Hold::Mutable)));
                match hold {
                    Hold::Mutable => Symbolic::MutBorrow(loan, trail, Symbolic::Plain.into()),
                    _ => Symbolic::SharedBorrow(loan, trail),
                }
            }
            TypeData::Tuple(ref fields) if self.module.types.references_in(ty) > 0 => {
                Symbolic::Object(None, fields.iter().map(|field| self.unknown(field.ty, lent)).collect())
            }
            _ => Symbolic::Plain,
        }
    }

    /// The references of the parameters get the first loans, in order.
    pub(super) fn start(&mut self) -> Checked {
        let signature = Signature::of(self.module, self.id)?;
        let (mut loans, trail) = (vec![Vec::new(); signature.regions.len()], self.blame.trail(None, []));
        let mut lent = |element: Element| {
            loans[signature.params[element.loan.0 as usize]].push(element);
            trail
        };
        let values: Vec<Symbolic> = self.func.param_types().map(|ty| self.unknown(ty, &mut lent)).collect();
        let inputs = loans.into_iter().filter(|loans| !loans.is_empty()).map(|loans| self.abstraction(loans));
        self.context = Context::with_inputs(inputs.collect());
        self.func.params.iter().zip(values).for_each(|(&param, value)| self.assign(param, value));
        self.tell(Event::Start)
    }

    /// Any instruction that does not look inside references. Each region gets an abstraction, which borrows
    /// what the arguments do and lends to the results.
    pub(super) fn call(&mut self, inst: Inst, results: &[Value]) -> Checked {
        let (data, types) = (&self.func[inst], &self.module.types);
        let borrows: Vec<Symbolic> =
            self.operands(inst, 0)?.iter_mut().flat_map(Symbolic::take_borrows).collect();
        let returned = results.iter().map(|&result| types.references_in(self.func[result].ty)).sum();
        let signature = match data.op.inner() {
            Op::Call(callee) if returned > 0 => Signature::of(self.module, callee)?,
            _ => Signature::uniform(borrows.len(), returned),
        };
        let mut regions: BTreeMap<usize, (Vec<Element>, Vec<_>)> = BTreeMap::new();
        for (borrow, &region) in borrows.iter().zip(&signature.params) {
            if let Symbolic::MutBorrow(_, trail, _) | Symbolic::SharedBorrow(_, trail) = borrow {
                regions.entry(region).or_default().0.extend(borrow.element());
                regions.entry(region).or_default().1.push(trail.0);
            }
        }
        let trail =
            |&region: &usize| self.blame.trail(None, regions.entry(region).or_default().1.iter().copied());
        let mut trails =
            signature.results.iter().map(trail).collect::<Vec<_>>().into_iter().zip(&signature.results);
        for &result in results {
            let value = match data.op {
                Op::Construct(ctor) => super::access::expanded(types, self.func[result].ty, Some(ctor)),
                _ => self.unknown(self.func[result].ty, &mut |loan| {
                    let (trail, &region) = trails.next().expect("each reference has a region");
                    regions.entry(region).or_default().0.push(loan);
                    trail
                }),
            };
            self.assign(result, value);
        }
        let made: Vec<_> = regions.into_values().map(|(elements, _)| self.abstraction(elements)).collect();
        made.iter().for_each(|abstraction| self.context.push(abstraction.clone()));
        made.into_iter().try_for_each(|abstraction| self.tell(Event::Call(inst, abstraction)))
    }

    /// The results must outlive the function's own vars, and the parameters of all other regions.
    pub(super) fn exit(&mut self, inst: Inst) -> Checked {
        let first = self.context.anonymous.len();
        for result in self.operands(inst, 0)? {
            self.context.set_aside(None, result);
        }
        if self.context.anonymous.len() == first {
            return self.tell(Event::Return(inst));
        }
        self.spend(self.context.size())?;
        for slot in self.context.slots.keys().copied().collect::<Vec<_>>() {
            while let Some(loan) = self.context.slot(slot).first_own_loan() {
                self.end(Demand { inst, slot, loan, reads: false })?;
            }
        }
        if let Some(loss) = self.context.anonymous[first..].iter().find_map(|result| result.1.loss()) {
            return Err(self.unusable(loss, inst, self.func[inst].args[0]));
        }
        let signature = Signature::of(self.module, self.id)?;
        for region in (0..signature.regions.len()).filter(|region| signature.results.contains(region)) {
            self.check_region(inst, &signature, region, first)?;
        }
        self.tell(Event::Return(inst))
    }

    /// The results are the anonymous values from `first` on.
    fn check_region(&mut self, inst: Inst, signature: &Signature, region: usize, first: usize) -> Checked {
        self.spend(self.context.size())?;
        let (func, mut trial) = (self.func, self.context.clone());
        let owners = func
            .params
            .iter()
            .flat_map(|&param| vec![param; self.module.types.references_in(func[param].ty)]);
        for (loan, slot) in (0..).zip(owners).filter(|&(loan, _)| signature.params[loan as usize] != region) {
            trial.end(Demand { inst, slot, loan: Loan(loan), reads: false });
        }
        let mut results =
            trial.anonymous[first..].iter().zip(&signature.results).filter(|result| *result.1 == region);
        let Some(Loss::Ended(Demand { slot: param, .. }, _)) =
            results.find_map(|(result, _)| result.1.loss())
        else {
            return Ok(());
        };
        Err(Breach::WrongRegion { ret: inst, param }.into())
    }
}
