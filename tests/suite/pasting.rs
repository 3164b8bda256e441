//! Text as people save and paste it reads as the clean text does, in every reader.

use passwalk::engine::{Workspace, decode_file, encode_file, read_lesson};
use passwalk::passes::parse_pipeline;

use crate::reading::{JSON, first_problem};
use crate::{lessons, open, output, passwalk};

/// Each prints 36.
const PROGRAMS: [&str; 5] = [
    "# ARGS: 6\nfn main(n: i64) {\n  m = mul(n, n)\n  print(m)\n}\n",
    "# ARGS: 6\n@main(n: int) {\n  m: int = mul n n;\n  print m;\n}\n",
    JSON,
    "n = 6\nm = n * n\nprint m\n",
    "; ARGS: 6\ndefine void @main(i32 %n) {\n  %m = mul i32 %n, %n\n  call void @show(i32 %m)\n  \
     call void @putchar(i32 10)\n  ret void\n}\ndeclare void @show(i32)\ndeclare void @putchar(i32)\n",
];

fn forms(text: &str) -> [String; 11] {
    [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        text.replace(' ', "\t"),
        text.replace(' ', "\u{a0}"),
        text.replace('\n', " \t\n"),
        text.trim_end().into(),
        format!("```text\n{text}```\n"),
        format!("\u{feff}```` c++ \r\n{text}````\r\n"),
        format!("```{}```", text.trim_end()),
        format!("\n  ```\n{text}  ```\n\n"),
    ]
}

#[test]
fn a_program_is_recognised_and_runs_the_same() {
    for program in PROGRAMS {
        let printed = open(program, "").text(0, false);
        for text in forms(program) {
            assert_eq!(open(&text, "").text(0, false), printed, "{text:?}");
            assert_eq!(output(&text).trim_end(), "36", "{text:?}");
        }
    }
}

#[test]
fn an_error_keeps_its_place() {
    let cases = [
        ("# é\nfn main() {\n  print('😀', lost)\n}\n", "lost"),
        ("# é\n@main {\n  c: char = const '😀'; jmp .lost;\n}\n", "lost"),
        ("{\"functions\": [\n{\"name\": \"😀\",\n \"é\": 1, \"type\": \"lost\"}]}\n", "\"lost\""),
        ("# 😀\nx = 1\né = 2; goto lost\n", "lost"),
        ("; é\ndefine i8 @f() {\n  /* 😀 */ ret i8 %lost\n}\n", "%lost"),
    ];
    for (program, culprit) in cases {
        for text in forms(program) {
            let place = first_problem(&text).place.unwrap();
            let units: Vec<u16> = text.encode_utf16().collect();
            assert_eq!(String::from_utf16_lossy(&units[place.from as usize..place.to as usize]), culprit);
            let unix = text.replace("\r\n", "\n").replace('\r', "\n");
            let line = unix.lines().nth(place.line as usize - 1).unwrap();
            assert!(line.chars().skip(place.column as usize - 1).collect::<String>().starts_with(culprit));
            let shown = passwalk(&["opt", "-"], &text).stderr;
            assert!(
                shown.contains(&format!("<stdin>:{}:{}\n", place.line, place.column)),
                "{text:?}\n{shown}"
            );
        }
    }
}

#[test]
fn names_may_be_in_any_script() {
    for name in ["größe", "gro\u{308}ße", "размер", "大小", "संख्या"] {
        let programs = [
            format!("fn main() {{\n  {name} = 1\n  print({name})\n}}"),
            format!("@main {{ {name}: int = const 1; print {name}; }}"),
            format!("{name} = 1\nprint {name}·1"),
        ];
        for program in programs {
            assert_eq!(output(&program), "1\n");
            assert_eq!(output(&open(&program, "ssa").text(0, false)), "1\n");
        }
    }
}

#[test]
fn a_name_that_is_a_word_of_our_ir_reads_back() {
    for name in ["Unhandled", "AlreadyResumed", "null", "undef", "var", "data"] {
        let program = format!("@main {{ {name}: int = const 1; print {name}; }}");
        assert_eq!(output(&open(&program, "").text(0, false)), "1\n");
    }
}

#[test]
fn a_pipeline_a_workspace_and_a_lesson_read_the_same() {
    let pipeline = "ssa, repeat(gvn, dce)\n";
    for text in forms(pipeline) {
        assert_eq!(parse_pipeline(&text), parse_pipeline(pipeline), "{text:?}");
    }
    let workspace = Workspace { source: "#```\u{a0}é".into(), ..Workspace::default() };
    for text in forms(&encode_file(&workspace).replace(',', ",\n ")) {
        assert_eq!(decode_file(&text).as_ref(), Ok(&workspace), "{text:?}");
    }
    let lesson = lessons::VERSION_1.replace("\"way in\"", "way");
    let sentences = |text: &str| -> Vec<_> {
        read_lesson(text).unwrap().pages.iter().map(|page| page.check().unwrap()).collect()
    };
    for text in forms(&lesson) {
        assert_eq!(sentences(&text), sentences(&lesson), "{text:?}");
    }
}
