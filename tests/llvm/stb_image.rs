//! `llvm-like` on stb_image.h, against the pipeline of `opt` that it follows.

use passwalk::formats::{Format, read};

use super::*;

const THEIR_PIPELINE: &str = "function(mem2reg,sccp,instsimplify,simplifycfg,gvn,loop-mssa(licm),adce),\
    cgscc(inline),function(sccp,gvn,simplifycfg,adce)";

/// Every function is then `noinline`, so `opt` inlines nothing. `llvm-like` has no inliner.
const CLANG: &str = "clang-22 -O0 -Xclang -disable-O0-optnone";

const LIBRARY: &str = "#define STB_IMAGE_IMPLEMENTATION\n#define STBI_NO_SIMD\n#include <stb/stb_image.h>\n";

#[test]
#[ignore = "needs clang"]
fn leaves_about_as_many_instructions_as_opt() {
    let text = ir_of(CLANG, &write_scratch("counted.c", LIBRARY));
    let optimised =
        tool(&format!("opt-22 -S -passes={THEIR_PIPELINE}"), &write_scratch("counted.ll", &text)).0;
    // The arms and the closing bracket of a `switch` have lines of their own.
    let starts_instruction =
        |line: &&str| line.strip_prefix("  ").is_some_and(|rest| !rest.starts_with([' ', ']']));
    let theirs = optimised.lines().filter(starts_instruction).count();

    let mut session = open("stb_image.h", &text, "llvm-like");
    let module = read(&session.text(session.steps(), false), Format::Ir).unwrap();
    let count = |func: &passwalk::ir::Function| {
        func.all_insts().count() + func.blocks().map(|block| func[block].params.len()).sum::<usize>()
    };
    let ours: usize = module.funcs().map(|func| count(&module[func])).sum();
    println!("`opt` leaves {theirs} instructions, and `llvm-like` {ours}");
    assert_eq!(module.funcs().count(), optimised.matches("\ndefine ").count());
    assert!(ours * 10 <= theirs * 11, "`opt` leaves {theirs}, and we leave {ours}");
}

#[test]
#[ignore = "needs clang"]
fn decodes_a_png_before_and_after() {
    let bytes: Vec<String> = png(40, 30).iter().map(u8::to_string).collect();
    let driver = fs::read_to_string(Path::new(SAMPLES).join("decode.c")).unwrap();
    let source = format!("{LIBRARY}static const unsigned char png[] = {{{}}};\n{driver}", bytes.join(","));
    let source = write_scratch("decode.c", &source);
    let native = native_output(&source);
    assert!(native.starts_with("40 x 30, 3 channels"), "{native}");
    let mut session = open("decode.c", &ir_of(CLANG, &source), "llvm-like");
    for step in [0, session.steps()] {
        assert_eq!(output("decode.c", &mut session, step), native);
    }
}

/// An RGB image whose rows use each of the five filters. stb_image does not look at checksums.
fn png(width: u32, height: u32) -> Vec<u8> {
    let row = |y: u32| std::iter::once(y % 5).chain((0..3 * width).map(move |x| (x * x + 7 * y) % 23));
    let rows: Vec<u8> = (0..height).flat_map(row).map(|byte| byte as u8).collect();
    let header = [&width.to_be_bytes()[..], &height.to_be_bytes(), &[8, 2, 0, 0, 0]].concat();
    let chunk = |kind: &[u8], data: &[u8]| [&(data.len() as u32).to_be_bytes(), kind, data, &[0; 4]].concat();
    let pixels = miniz_oxide::deflate::compress_to_vec_zlib(&rows, 9);
    [b"\x89PNG\r\n\x1a\n".to_vec(), chunk(b"IHDR", &header), chunk(b"IDAT", &pixels), chunk(b"IEND", &[])]
        .concat()
}
