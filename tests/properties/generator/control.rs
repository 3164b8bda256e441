//! Exceptions and effect handlers in random programs.

use super::{Body, function_name};

/// Clauses of each kind: they resume once, twice or never, raise into the continuation, or perform in turn.
pub const PRELUDE: &str = "data Exn = Stop | Fail(i64)
effect Ask(x: i64) -> i64
effect Run(job: fn(i64) -> i64) -> i64
type Onward = cont<i64, i64>
fn on_value(by: i64, x: i64) -> i64 {\nret add(x, by)\n}
fn on_exception(e: Exn) -> i64 {\ncase e, Fail: failed, else: other\nfailed: ret field<Fail, 0>(e)\nother: ret -1\n}
fn rethrow(e: Exn) -> i64 {\nraise e\n}
fn once(x: i64, k: Onward) -> i64 {\nprint(x)\nret add(resume(k, mul(x, 2)), 1)\n}
fn twice(x: i64, k: Onward) -> i64 {\nprint(resume(k, x))\nret resume(k, 0)\n}
fn never(x: i64, k: Onward) -> i64 {\nret x\n}
fn fails(x: i64, k: Onward) -> i64 {\nret discontinue(k, Fail(x))\n}
fn forwards(x: i64, k: Onward) -> i64 {\nret resume(k, perform Ask(add(x, 1)))\n}
fn runs(job: fn(i64) -> i64, k: Onward) -> i64 {\nret resume(k, apply(job, 5))\n}
fn asks(x: i64) -> i64 {\nret perform Ask(x)\n}
";

impl Body<'_> {
    pub fn control_statement(&mut self) -> String {
        let number = self.expression("i64", 1);
        // An exception that leaves `main` is a fault, and so no test.
        let may_raise = self.index > 0;
        let call = match self.rng.usize(0..10) {
            0 if may_raise => {
                let (test, label) = (self.expression("bool", 1), self.label());
                let exception = if self.rng.bool() { "Stop".into() } else { format!("Fail({number})") };
                return format!(
                    "br {test}, {label}_raise, {label}\n{label}_raise:\nraise {exception}\n{label}:"
                );
            }
            1 => format!("perform Run(closure {})", self.pick("asks() tiny(1) on_value(2)")),
            2..7 if self.index + 1 < self.world.first_leaf => self.handled(),
            _ if !may_raise => format!("handle(closure asks({number}){})", self.handler()),
            _ => format!("perform Ask({number})"),
        };
        if may_raise && !self.one_in(3) { format!("print({call})") } else { self.tried(&call, true) }
    }

    fn label(&mut self) -> String {
        self.names += 1;
        format!("e{}", self.names)
    }

    /// The last function that is not a leaf gives one `i64`, so that it can be a handler's body.
    fn handled(&mut self) -> String {
        let body = self.world.first_leaf - 1;
        let args: Vec<String> =
            self.world.signatures[body].params.iter().map(|param| self.expression(&param.ty, 0)).collect();
        format!("handle(closure {}({}){})", function_name(body), args.join(", "), self.handler())
    }

    fn handler(&mut self) -> String {
        let clause = self.pick("once once once once twice never fails forwards");
        let ask = if self.one_in(8) { String::new() } else { format!(", clause Ask(closure {clause}())") };
        let run = if self.one_in(4) { "" } else { ", clause Run(closure runs())" };
        format!(
            ", closure on_value({}), closure {}(){ask}{run}",
            self.expression("i64", 0),
            self.pick("on_exception on_exception rethrow")
        )
    }

    /// Both edges join again. A var that is assigned around the call shows which one was taken.
    pub fn tried(&mut self, call: &str, gives_number: bool) -> String {
        let label = self.label();
        let mut assign = || {
            self.rng
                .choice(&self.vars)
                .cloned()
                .map_or(String::new(), |var| format!("{} = {}\n", var.name, self.expression(&var.ty, 0)))
        };
        let (before, after) = (assign(), assign());
        match self.rng.usize(0..4) {
            0 => format!(
                "{before}try {call}, {label}(0), catch {label}(1)\n{label}({label}_way: i64):\nprint({label}_way)"
            ),
            _ => {
                let (result, shown) = if gives_number {
                    (format!("{label}_got = "), format!("{label}_got"))
                } else {
                    (String::new(), "0".into())
                };
                format!(
                    "{before}{result}try {call}, {label}_ok, catch {label}_raised: {label}_failed\n\
                     {label}_ok:\n{after}jump {label}({shown})\n\
                     {label}_failed:\njump {label}(call on_exception({label}_raised))\n\
                     {label}({label}_number: i64):\nprint({label}_number)"
                )
            }
        }
    }
}
