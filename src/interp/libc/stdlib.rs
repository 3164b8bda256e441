//! `<stdlib.h>`, `<assert.h>`, `<errno.h>` and `<time.h>`, with C++'s `new` and `delete`.

use std::collections::VecDeque;

use super::{Call, Function, scan};
use crate::interp::bytes::{Owner, offset};
use crate::interp::{Trap, Trapped};
use crate::ir::{Const, Type};

const OUT_OF_RANGE: u64 = 34;
/// No machine has this many bytes, so asking for them fails and does not hit our limit.
const ABSURD_SIZE: u64 = 1 << 47;

pub fn find(name: &str) -> Option<Function> {
    Some(match name {
        "malloc" | "_Znwm" | "_Znam" => |c| c.malloc(c.arg(0)),
        "calloc" => |c| c.malloc(c.arg(0).saturating_mul(c.arg(1))),
        "aligned_alloc" => |c| c.malloc(c.arg(1)),
        "posix_memalign" => {
            |c| c.malloc(c.arg(2)).and_then(|block| c.bytes.store(Type::PTR, c.arg(0), block)).map(|()| 0)
        }
        "realloc" => |c| c.realloc(c.arg(0), c.arg(1)),
        "reallocarray" => |c| c.realloc(c.arg(0), c.arg(1).saturating_mul(c.arg(2))),
        "free" | "_ZdlPv" | "_ZdaPv" | "_ZdlPvm" | "_ZdaPvm" => |c| c.free(c.arg(0)),
        "exit" => |c| c.exit(),
        "_exit" | "_Exit" => |c| {
            c.state.at_exit.clear();
            c.exit()
        },
        "atexit" | "__cxa_atexit" => |c| {
            c.state.at_exit.push((c.arg(0), c.arg(1)));
            Ok(0)
        },
        "abort" => |_| Err(Trap::fault("the program aborted")),
        "__assert_fail" => |c| Err(failed_assertion(&c.text(0)?)),
        "__assert_rtn" => |c| Err(failed_assertion(&c.text(3)?)),
        "__cxa_guard_acquire" => |c| Ok(c.bytes.load(Type::BOOL, c.arg(0))? ^ 1),
        "__cxa_guard_release" => |c| c.put(c.arg(0), &[1]),
        "__errno_location" | "__error" => |c| c.own_word("errno"),
        "strerror" => |c| {
            let text = error_text(c.arg(0));
            c.own(text, &|| [text.as_bytes(), &[0]].concat())
        },
        "abs" | "labs" | "llabs" | "imaxabs" => |c| Ok((c.arg(0) as i64).unsigned_abs()),
        "div" => |c| {
            c.divide(|number| (number as i32).into())
                .map(|quotient| c.second_result << 32 | u64::from(quotient as u32))
        },
        "ldiv" | "lldiv" => |c| c.divide(|number| number as i64),
        "ffs" | "ffsl" | "ffsll" => |c| Ok((u64::from(c.arg(0).trailing_zeros()) + 1) % 65),
        "atoi" | "atol" | "atoll" => |c| c.parse_integer(0, 10, true),
        "strtol" | "strtoll" | "strtoimax" => |c| c.parse_integer(c.arg(1), c.arg(2), true),
        "strtoul" | "strtoull" | "strtoumax" => |c| c.parse_integer(c.arg(1), c.arg(2), false),
        "atof" | "strtod" | "strtof" => |c| {
            let (number, length) = scan::float(c.readable()?);
            c.report_end(c.arg(1), length).map(|()| Const::float(Type::F64, number).bits)
        },
        "rand" | "random" => |c| Ok(c.state.random.next().into()),
        "srand" | "srandom" => |c| {
            c.state.random = Random::seeded(c.arg(0) as u32);
            Ok(0)
        },
        "time" => |c| if c.arg(0) == 0 { Ok(0) } else { c.bytes.store(Type::I64, c.arg(0), 0).map(|()| 0) },
        "difftime" => |c| Ok((c.arg(0).wrapping_sub(c.arg(1)) as i64 as f64).to_bits()),
        "nan" | "nanf" => |_| Ok(f64::NAN.to_bits()),
        "gettimeofday" => |c| c.put(c.arg(0), &[0; 16]).map(|_| 0),
        "clock_gettime" => |c| c.put(c.arg(1), &[0; 16]).map(|_| 0),
        "setlocale" => |c| c.own("locale", &|| b"C\0".into()),
        "clock" | "getenv" | "sleep" | "usleep" => |_| Ok(0),
        _ => return None,
    })
}

fn failed_assertion(condition: &[u8]) -> Box<Trap> {
    Trap::fault(format!("the assertion `{}` failed", String::from_utf8_lossy(condition).replace('`', "'")))
}

pub fn error_text(code: u64) -> &'static str {
    match code {
        0 => "Success",
        2 => "No such file or directory",
        12 => "Cannot allocate memory",
        22 => "Invalid argument",
        33 => "Numerical argument out of domain",
        OUT_OF_RANGE => "Numerical result out of range",
        _ => "Unknown error",
    }
}

impl Call<'_, '_> {
    pub(super) fn malloc(&mut self, size: u64) -> Trapped<u64> {
        if size >= ABSURD_SIZE {
            return Ok(0);
        }
        let block = self.bytes.allocate(size, Owner::Heap)?;
        self.work += size;
        self.outcome.counters.allocations += 1;
        self.outcome.counters.words += size.div_ceil(8);
        Ok(block)
    }

    fn free(&mut self, block: u64) -> Trapped<u64> {
        match (self.bytes.owner(block), offset(block)) {
            _ if block == 0 => {}
            // A function that is run alone may own what it is given.
            (Owner::Heap | Owner::Buffer(_), 0) => self.bytes.release(block),
            (Owner::Heap, at) => {
                return Err(Trap::fault(format!("this frees offset {at} of a heap block, not its start")));
            }
            (Owner::Nobody, _) => {
                return Err(Trap::fault("this frees memory that was freed already, or never allocated"));
            }
            _ => return Err(Trap::fault("this frees memory that is not from `malloc`")),
        }
        Ok(0)
    }

    pub(super) fn realloc(&mut self, old: u64, size: u64) -> Trapped<u64> {
        if old != 0 && size == 0 {
            return self.free(old);
        }
        let block = self.malloc(size)?;
        if block != 0 {
            let kept = self.bytes.rest(old).unwrap_or_default();
            let kept = kept[..kept.len().min(size as usize)].to_vec();
            self.put(block, &kept)?;
            self.free(old)?;
        }
        Ok(block)
    }

    fn exit(&mut self) -> Trapped<u64> {
        self.state.exit = Some(self.arg(0) as i32);
        Err(Trap::fault("the program exited"))
    }

    fn divide(&mut self, signed: fn(u64) -> i64) -> Trapped<u64> {
        let (a, b) = (signed(self.arg(0)), signed(self.arg(1)));
        self.second_result =
            a.checked_rem(b).ok_or_else(|| Trap::fault("division by zero, or overflow"))? as u64;
        Ok((a / b) as u64)
    }

    /// From the first argument on. A number ends before its string does, so that is not measured.
    fn readable(&self) -> Trapped<&[u8]> {
        self.bytes.read(self.arg(0), 1).map(|_| self.bytes.rest(self.arg(0)).unwrap_or_default())
    }

    fn report_end(&mut self, end: u64, length: usize) -> Trapped<()> {
        if end == 0 { Ok(()) } else { self.bytes.store(Type::PTR, end, self.arg(0) + length as u64) }
    }

    fn parse_integer(&mut self, end: u64, base: u64, signed: bool) -> Trapped<u64> {
        let (number, length) = scan::integer(self.readable()?, base as u32);
        let fitted = match signed {
            true => number.clamp(i64::MIN.into(), i64::MAX.into()),
            false if number.abs() > u64::MAX.into() => u64::MAX.into(),
            false => number,
        };
        if fitted != number {
            self.set_errno(OUT_OF_RANGE)?;
        }
        self.report_end(end, length).map(|()| fitted as u64)
    }
}

/// The additive generator that glibc uses, so that `rand` gives what a native run does.
#[derive(Default)]
pub struct Random(VecDeque<u32>);

impl Random {
    fn seeded(seed: u32) -> Self {
        let first = i64::from(seed.max(1) as i32);
        let numbers =
            std::iter::successors(Some(first), |last| Some((last * 16807).rem_euclid(i32::MAX.into())));
        let mut random = Self(numbers.take(31).map(|number| number as u32).collect());
        random.0.rotate_left(3);
        (0..310).for_each(|_| _ = random.next());
        random
    }

    /// Each number is the sum of those 31 and 3 before it.
    fn next(&mut self) -> u32 {
        if self.0.is_empty() {
            *self = Self::seeded(1);
        }
        let sum = self.0[0].wrapping_add(self.0[28]);
        self.0.pop_front();
        self.0.push_back(sum);
        sum >> 1
    }
}
