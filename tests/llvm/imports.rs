//! Real code imports whole, has the dominator trees that `opt` finds, and survives `max`.

use std::collections::{BTreeMap, HashSet};

use passwalk::analysis::Dominators;
use passwalk::formats::{Format, LineIndex, read};
use passwalk::ir::{Function, Module};

use super::*;

const ZLIB: &str = "/usr/share/doc/zlib1g-dev/examples";

/// Each header of stb, after what it needs to give its code.
const STB: [(&str, &str); 21] = [
    ("perlin", "#define STB_PERLIN_IMPLEMENTATION"),
    ("rect_pack", "#define STB_RECT_PACK_IMPLEMENTATION"),
    ("c_lexer", "#define STB_C_LEXER_IMPLEMENTATION"),
    (
        "connected_components",
        "#define STB_CONNECTED_COMPONENTS_IMPLEMENTATION\n#define STBCC_GRID_COUNT_X_LOG2 6\n\
         #define STBCC_GRID_COUNT_Y_LOG2 6",
    ),
    ("divide", "#define STB_DIVIDE_IMPLEMENTATION"),
    ("ds", "#define STB_DS_IMPLEMENTATION"),
    ("dxt", "#include <string.h>\n#define STB_DXT_IMPLEMENTATION"),
    ("easy_font", "#define static"),
    ("herringbone_wang_tile", "#define STB_HERRINGBONE_WANG_TILE_IMPLEMENTATION"),
    ("hexwave", "#define STB_HEXWAVE_IMPLEMENTATION"),
    ("image", "#define STB_IMAGE_IMPLEMENTATION"),
    ("image_resize", "#define STB_IMAGE_RESIZE_IMPLEMENTATION"),
    ("image_write", "#define STB_IMAGE_WRITE_IMPLEMENTATION"),
    ("include", "#define STB_INCLUDE_IMPLEMENTATION"),
    ("leakcheck", "#define STB_LEAKCHECK_IMPLEMENTATION"),
    ("sprintf", "#define STB_SPRINTF_IMPLEMENTATION"),
    (
        "textedit",
        "#define STB_TEXTEDIT_CHARTYPE char\n#include <stb/stb_textedit.h>\n#include \"textedit.h\"",
    ),
    (
        "tilemap_editor",
        "#include <stddef.h>\n#define STB_TILEMAP_EDITOR_IMPLEMENTATION\nint draw();\n#define STBTE_DRAW_RECT draw\n\
         #define STBTE_DRAW_TILE draw",
    ),
    ("truetype", "#define STB_TRUETYPE_IMPLEMENTATION"),
    ("vorbis", ""),
    ("voxel_render", "#define STB_VOXEL_RENDER_IMPLEMENTATION\n#define STBVOX_CONFIG_MODE 1"),
];

const LEVELS: [&str; 4] = ["-O0", "-O2 -g", "-O0 -g", "-O2"];

fn levels() -> &'static [&'static str] {
    if is_full() { &LEVELS } else { &LEVELS[..2] }
}

fn import_at_each_level(compiler: &str, source: &Path) {
    for level in levels() {
        let name = format!("{} {compiler} {level}", source.file_name().unwrap().display());
        import(&name, &ir_of(&format!("{compiler} {level}"), source));
    }
}

#[test]
#[ignore = "needs clang"]
fn zlib_examples() {
    let mut sources: Vec<PathBuf> = fs::read_dir(ZLIB).unwrap().map(|entry| entry.unwrap().path()).collect();
    // `infcover.c` needs zlib's private headers, which Debian does not ship.
    sources
        .retain(|path| path.extension().is_some_and(|ending| ending == "c") && !path.ends_with("infcover.c"));
    sources.retain(|path| is_full() || path.ends_with("zpipe.c") || path.ends_with("gun.c"));
    assert!(sources.len() >= 2);
    sources.iter().for_each(|source| import_at_each_level("clang-22", source));
}

#[test]
#[ignore = "needs clang"]
fn stb_libraries() {
    fs::copy(Path::new(SAMPLES).join("textedit.h"), scratch("textedit.h")).unwrap();
    for (name, prelude) in &STB[..if is_full() { STB.len() } else { 3 }] {
        let source =
            write_scratch(&format!("stb_{name}.c"), &format!("{prelude}\n#include <stb/stb_{name}.h>\n"));
        import_at_each_level("clang-22", &source);
    }
}

#[test]
#[ignore = "needs clang"]
fn other_languages_versions_and_targets() {
    let sample = |name: &str| Path::new(SAMPLES).join(name);
    for (compiler, name) in [
        ("clang-22", "opaque.c"),
        ("clang-14", "opaque.c"),
        ("clang-14", "language.c"),
        ("clang++-22", "library.cpp"),
        ("clang++-14", "library.cpp"),
        ("clang++-22 --target=x86_64-pc-windows-msvc", "classes.cpp"),
        ("clang++-22 --target=armv7-linux-gnueabihf", "classes.cpp"),
        ("clang++-22 --target=powerpc64-linux-gnu", "classes.cpp"),
    ] {
        import_at_each_level(compiler, &sample(name));
    }
    import_at_each_level("clang-14", &Path::new(ZLIB).join("gun.c"));
    for level in levels() {
        let flags = level.replace("-O", "-Copt-level=");
        let command = format!("rustc --edition=2021 --emit=llvm-ir=- -Ccodegen-units=1 {flags}");
        import(&format!("words.rs {level}"), &tool(&command, &sample("words.rs")).0);
    }
}

/// As Compiler Explorer shows it: without declarations, attribute groups or metadata, and with demangled names.
#[test]
#[ignore = "needs clang"]
fn filtered_and_demangled_text() {
    for name in ["classes.cpp", "library.cpp"] {
        let whole = ir_of("clang++-22 -O0 -g", &Path::new(SAMPLES).join(name));
        let hidden = ["declare", "attributes", "!", "target", "source_filename", ";"];
        let kept: Vec<&str> =
            whole.lines().filter(|line| !hidden.iter().any(|start| line.starts_with(start))).collect();
        let filtered = fs::File::open(write_scratch("filtered.ll", &kept.join("\n"))).unwrap();
        let demangled =
            String::from_utf8(Command::new("llvm-cxxfilt-22").stdin(filtered).output().unwrap().stdout)
                .unwrap();
        assert!(demangled.contains("@typeinfo for "), "{name}");

        let sizes = |text: &str| {
            open(name, text, "default");
            let module = read(text, Format::Llvm).unwrap();
            module.funcs().map(|func| module[func].all_insts().count()).collect::<Vec<_>>()
        };
        assert_eq!(sizes(&demangled), sizes(&whole), "{name}");
    }
}

fn import(name: &str, text: &str) {
    let mut session = open(name, text, "max");
    let mut module = read(text, Format::Llvm).unwrap();
    assert_nothing_is_dropped(name, text, &module);
    assert_dominators_agree(name, text, &mut module);
    // Reading verifies.
    for step in [0, session.steps()] {
        let printed = session.text(step, false);
        assert!(
            open(name, &printed, "").text(0, false) == printed,
            "{name} prints differently once read back"
        );
    }
}

/// Some instruction or φ comes from each line of a body, and there is an edge for each `label`.
fn assert_nothing_is_dropped(name: &str, text: &str, module: &Module) {
    let (index, mut covered, mut edges) = (LineIndex::new(text), HashSet::new(), 0);
    for func in module.funcs().map(|func| &module[func]) {
        let phis = func.blocks().flat_map(|block| &func[block].params).map(|&phi| func[phi].span);
        for span in func.all_insts().map(|inst| func[inst].span).chain(phis) {
            covered.extend(index.line(span.start)..=index.line(span.end));
        }
        edges += func.blocks().map(|block| func.edges(block).len()).sum::<usize>();
    }
    let lines = (1..).zip(text.lines()).filter(|(_, line)| line.starts_with("  "));
    let lines: Vec<_> = lines.filter(|(_, line)| !line.trim_start().starts_with(['#', ';'])).collect();
    assert_eq!(lines.iter().find(|(number, _)| !covered.contains(number)), None, "{name}");
    assert_eq!(edges, lines.iter().map(|(_, line)| line.matches("label %").count()).sum::<usize>(), "{name}");
}

/// The immediate dominator of each reachable block but the entry, by name.
type Tree = BTreeMap<String, String>;

fn assert_dominators_agree(name: &str, text: &str, module: &mut Module) {
    // LLVM 22 no longer reads the mark that clang 14 puts on an index into a vtable.
    let text = text.replace(" inrange i32", " i32");
    // Nor does it know every attribute of rustc's newer LLVM.
    let known: Vec<&str> = text.lines().filter(|line| !line.starts_with("attributes #")).collect();
    let file = write_scratch(&format!("{}.ll", name.replace(' ', "_")), &known.join("\n"));
    let printed = tool("opt-22 -passes=print<domtree> -disable-output", &file).1;
    let trees: Vec<&str> = printed.split("DominatorTree for function: ").skip(1).collect();
    assert_eq!(trees.len(), module.funcs().count(), "{name}");
    for (func, tree) in module.funcs().zip(trees) {
        let (mut theirs, mut path) = (Tree::new(), Vec::new());
        // `  [2] %if.then {1,2} [1]`
        for (depth, rest) in
            tree.lines().filter_map(|line| line.trim_start().strip_prefix('[')?.split_once("] %"))
        {
            let label = rest.rsplit_once(" {").unwrap().0;
            let label = if label.parse::<u32>().is_ok() {
                format!("%{label}")
            } else {
                label.trim_matches('"').into()
            };
            let label = module.names.intern(&label);
            path.truncate(depth.parse::<usize>().unwrap() - 1);
            path.push(module.names.show(label).to_string());
            theirs.extend(path.last_chunk().map(|[above, block]| (block.clone(), above.clone())));
        }
        assert_eq!(our_tree(module, &module[func]), theirs, "{name}: {}", module.func_name(func));
    }
    fs::remove_file(file).unwrap();
}

fn our_tree(module: &Module, func: &Function) -> Tree {
    let (dominators, name) =
        (Dominators::of(func), |block: passwalk::ir::Block| module.names.show(func[block].name).to_string());
    func.blocks().filter_map(|block| Some((name(block), name(dominators.idom(block)?)))).collect()
}
