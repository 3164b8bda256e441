//! The LLVM reader, on texts that need no clang. `tests/llvm/` has the tests against LLVM's own tools.

use passwalk::engine::Session;

use crate::{assert_has, open, output, passwalk};

/// `main` prints the `i64`s that the body names, in order.
fn printed(items: &str, body: &str, names: &[&str]) -> String {
    let arguments: String = names.iter().map(|name| format!(", i64 {name}")).collect();
    let format = "%ld ".repeat(names.len());
    let text = format!(
        "{items}\n@format = constant [{} x i8] c\"{format}\\00\"\n\
         define i32 @main() {{\n{body}\ncall i32 (ptr, ...) @printf(ptr @format{arguments})\nret i32 0\n}}",
        format.len() + 1
    );
    let mut optimised = open(&text, "ssa,copy-prop,sroa,max");
    assert_eq!(optimised.run(optimised.steps(), None).unwrap().output, output(&text));
    output(&text).trim_end().into()
}

fn imported(text: &str, pipeline: &str) -> String {
    let mut session = open(text, pipeline);
    session.text(session.steps(), false)
}

fn sentences(mut session: Session) -> String {
    (1..=session.steps()).map(|step| session.tell(step).text + "\n").collect()
}

#[test]
fn names_are_kept_and_unnamed_values_are_counted() {
    let text = "define i32 @\"a b\"(i32, i32 %\"x\\22\") {\n  add i32 %0, %\"x\\22\"\n  br label %3\n\
                ; <label>:3:\n  %sum.1 = phi i32 [ %2, %1 ]\n  ret i32 %sum.1\n}";
    let expected = "export fn \"a b\"(%0: i32, \"x\\\"\": i32) -> i32 {\n%1:\n  %2 = add(%0, \"x\\\"\")\n  \
                    jump %3(%2)\n%3(sum.1: i32):\n  ret sum.1\n}\n";
    assert_eq!(imported(text, ""), expected);
}

#[test]
fn the_layout_places_fields() {
    let body = "%a = getelementptr { i8, i64 }, ptr null, i32 1, i32 1\n%first = ptrtoint ptr %a to i64\n\
                %b = getelementptr [2 x <{ i8, i24 }>], ptr null, i8 -1, i32 1, i32 1\n%second = ptrtoint ptr %b to i64";
    assert_eq!(printed("", body, &["%first", "%second"]), "24 -4");
    assert_eq!(printed("target datalayout = \"e-i64:32\"", body, &["%first"]), "16");
}

#[test]
fn a_bool_is_a_number_of_one_bit() {
    let body = "%t = trunc i8 3 to i1\n%less = icmp slt i1 %t, false\n%sum = add i1 %t, %t\n%below = icmp ult i1 %t, false\n\
                %a = sext i1 %less to i64\n%b = zext i1 %sum to i64\n%c = zext i1 %below to i64\n\
                %even = trunc i32 2 to i1\n%d = zext i1 %even to i64";
    assert_eq!(printed("", body, &["%a", "%b", "%c", "%d"]), "-1 0 0 0");
}

#[test]
fn each_predicate_of_floats_has_its_truth_table() {
    let predicates = "false oeq ogt oge olt ole one ord uno ueq ugt uge ult ule une true";
    // LLVM numbers them by four bits: equal, greater, less and unordered.
    for (bits, predicate) in predicates.split(' ').enumerate() {
        let test = |(index, left)| {
            format!("%c{index} = fcmp {predicate} double {left}, 1.0\n%n{index} = zext i1 %c{index} to i64\n")
        };
        let body: String =
            ["1.0", "2.0e+00", "-0.5", "0x7FF8000000000000"].into_iter().enumerate().map(test).collect();
        let expected = [0, 1, 2, 3].map(|bit| (bits >> bit & 1).to_string()).join(" ");
        assert_eq!(printed("", &body, &["%n0", "%n1", "%n2", "%n3"]), expected, "{predicate}");
    }
}

#[test]
fn aggregates_pass_as_their_scalars() {
    let items = "%pair = type { i8, [2 x i64] }\n\
                 define %pair @with(%pair %p, i64 %x) {\n%q = insertvalue %pair %p, i64 %x, 1, 0\nret %pair %q\n}";
    let body = "%slot = alloca %pair\n%made = call %pair @with(%pair { i8 1, [2 x i64] [i64 2, i64 3] }, i64 9)\n\
                store %pair %made, ptr %slot\n%at = getelementptr i8, ptr %slot, i64 8\n%a = load i64, ptr %at\n\
                %again = load %pair, ptr %slot\n%b = extractvalue %pair %again, 1, 1";
    assert_eq!(printed(items, body, &["%a", "%b"]), "9 3");
}

#[test]
fn typed_pointers_and_constant_expressions_work() {
    let items = "@items = global [3 x i64] [i64 5, i64 6, i64 7]\n@other = alias [3 x i64], [3 x i64]* @items\n\
                 @last = global i8* bitcast (i64* getelementptr inbounds ([3 x i64], [3 x i64]* @other, i64 0, i64 2) to i8*)";
    let body = "%p = load i8*, i8** @last\n%q = bitcast i8* %p to i64*\n%a = load i64, i64* %q\n\
                %n = ptrtoint i8* %p to i64\n%b = sub i64 %n, ptrtoint ([3 x i64]* @items to i64)";
    assert_eq!(printed(items, body, &["%a", "%b"]), "7 16");
}

#[test]
fn a_lone_function_imports_and_optimises() {
    let mut session = open(
        "define dso_local noundef i32 @Box::area(int) const(ptr noundef %this, i32 %k) #0 align 2 !dbg !9 {\n\
           %k.addr = alloca i32, align 4\n  store i32 %k, ptr %k.addr, !tbaa !3\n\
             #dbg_declare(ptr %k.addr, !15, !DIExpression(), !16)\n\
           %w = getelementptr inbounds %struct.Box, ptr %this, i32 0, i32 1, !dbg !17\n  %0 = load i32, ptr %k.addr\n\
           %r = call i32 @int scale<int>(int*, int)(ptr %w, i32 %0, ptr @vtable for Box) #3\n  ret i32 %r\n}",
        "default",
    );
    let text = session.text(session.steps(), false);
    assert_has(&text, "fn \"Box::area(int) const\"(this: ptr, k: i32)");
    assert_has(&text, "call \"int scale<int>(int*, int)\"(w, k, @\"vtable for Box\")");
    assert_has(&session.outline().notes.join("\n"), "does not define `%struct.Box`");
}

#[test]
fn only_running_an_opaque_operation_stops() {
    let text = "@n = global i32 0\ndefine i32 @main(i32 %argc, ptr %argv) {\n%rare = icmp sgt i32 %argc, 1\n\
                br i1 %rare, label %then, label %done\nthen:\n%old = atomicrmw add ptr @n, i32 1 seq_cst\n\
                br label %done\ndone:\nret i32 0\n}";
    assert_eq!(passwalk(&["run", "-", "-p", "max"], text).status, 0);
    let stopped = passwalk(&["run", "-", "-p", "max", "--", "word"], text);
    assert_eq!(stopped.status, 3);
    assert_has(&stopped.stderr, "`atomicrmw add i32`");
    assert_has(&stopped.stderr, ":6:1");
}

#[test]
fn invoke_and_callbr_keep_their_edges() {
    let text = "define i32 @f() personality ptr @p {\n%x = invoke i32 @g()\n to label %ok unwind label %pad\n\
                ok:\ncallbr void asm \"jmp $0\", \"!i\"()\n to label %out [label %ok]\nout:\nret i32 %x\n\
                pad:\n%e = landingpad { ptr, i32 }\n cleanup\nresume { ptr, i32 } %e\n}";
    let optimised = imported(text, "default");
    assert_has(&optimised, "br threw(), pad, ok");
    assert_has(&optimised, "switch opaque<i32>(\"asm jmp $0\"), out, 1: ok");
}

#[test]
fn volatile_accesses_stay() {
    let text = "define void @f(ptr %p) {\n%s = alloca i32\nstore volatile i32 1, ptr %s\nstore volatile i32 1, ptr %s\n\
                %a = load volatile i32, ptr %p\n%b = load volatile i32, ptr %p\nret void\n}";
    assert_eq!(imported(text, "sroa,llvm-like,max").matches("volatile").count(), 4);
}

#[test]
fn noinline_counts_only_where_it_was_asked_for() {
    let calls = |callee: &str, caller: &str| {
        let text = format!(
            "define i32 @f() #0 {{ ret i32 1 }}\ndefine i32 @g() {caller} {{\n%x = call i32 @f()\nret i32 %x\n}}\n\
             attributes #0 = {{ {callee} \"frame-pointer\"=\"all\" }}"
        );
        imported(&text, "inline").contains("call f")
    };
    assert!(calls("noinline", ""));
    assert!(!calls("noinline optnone", ""));
    assert!(!calls("noinline", "noinline"));
}

#[test]
fn attributes_become_promises() {
    let text = "declare i32 @length(ptr captures(none)) nounwind willreturn memory(argmem: read)\n\
                declare noalias ptr @make(i64) memory(inaccessiblemem: readwrite)\ndeclare i32 @old(i32) readnone\n\
                define void @f(ptr noalias %p, ptr %q) memory(readwrite, argmem: none) { ret void }";
    let text = imported(text, "");
    assert_has(&text, "length(%0: ptr) -> i32 [nocapture(%0), readonly, argmemonly, willreturn]");
    assert_has(&text, "make(%0: i64) -> ptr [fresh]");
    assert_has(&text, "old(%0: i32) -> i32 [readnone]");
    assert_has(&text, "f(p: ptr, q: ptr) [noalias(p)] {");
}

#[test]
fn remarks_give_locations_and_ignored_facts() {
    let remarks = sentences(open(include_str!("../../web/examples/restrict.ll"), "ssa,copy-prop,licm"));
    assert_has(&remarks, "`%3 = load<i32>(level)` (restrict.c:4:41) stays");
    assert_has(&remarks, "from the `!tbaa` here, which Passwalk ignores");

    let grows = |flag: &str| {
        let text = format!(
            "define i1 @f(i32 %x) {{\n%y = add {flag} i32 %x, 1\n%c = icmp sgt i32 %y, %x\nret i1 %c\n}}"
        );
        sentences(open(&text, "fold"))
    };
    assert!(grows("nsw").ends_with("from the `nsw` here, which Passwalk ignores.\n"));
    assert!(grows("").ends_with("may wrap around.\n"));
}

#[test]
fn rare_syntax_imports_and_survives() {
    let text = include_str!("rare.ll");
    for pipeline in ["", "llvm-like,max"] {
        let printed = imported(text, pipeline);
        assert_eq!(imported(&printed, ""), printed);
    }
}

#[test]
fn hostile_types_are_refused_or_opaque() {
    let deep =
        format!("define void @f({}i8{} %x) {{ ret void }}", "[1 x ".repeat(100_000), "]".repeat(100_000));
    assert_has(&passwalk(&["opt", "-"], deep).stderr, "nests deeper");
    let doubling: String = (1..300).map(|n| format!("%t{n} = type {{ %t{0}, %t{0} }}\n", n - 1)).collect();
    for (types, ty) in [("%t = type { %t }", "%t"), (&format!("%t0 = type {{}}\n{doubling}"), "%t299")] {
        let text = format!("{types}\ndefine {ty} @f(ptr %p) {{\n%x = load {ty}, ptr %p\nret {ty} %x\n}}");
        assert_has(&imported(&text, "default"), "opaque");
    }
}

/// Each prefix of a file, and the file without each of its words, gives a program or located errors.
#[test]
fn damaged_texts_do_not_crash() {
    let text =
        include_str!("../errors/llvm-names.ll").to_string() + include_str!("../../web/examples/digits.ll");
    for whole in text.split_inclusive("\n}\n").filter_map(|part| Some(&part[part.find("define")?..])) {
        for word in whole.split_inclusive([' ', '\n']) {
            let start = word.as_ptr().addr() - whole.as_ptr().addr();
            for damaged in
                [whole[..start].to_string(), [&whole[..start], &whole[start + word.len()..]].concat()]
            {
                let rejection = Session::open(damaged, None, &[]).err();
                assert!(rejection.is_none_or(|rejection| !rejection.problems.is_empty()));
            }
        }
    }
}

#[test]
fn a_conversion_between_a_wide_integer_and_a_struct_is_opaque() {
    for cast in ["zext {} zeroinitializer to i65", "trunc i65 1 to {i8, i8, i8}"] {
        let text = format!("define void @main() {{\n  %x = {cast}\n  ret void\n}}");
        assert_has(&open(&text, "").text(0, false), "opaque");
    }
}
