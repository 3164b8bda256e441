//! The permalink codec: a version tag, then the workspace as JSON, in zlib, in URL-safe base 64.
//! A workspace file is the same version and the same JSON, unpacked.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use miniz_oxide::deflate::compress_to_vec_zlib;
use miniz_oxide::inflate::{TINFLStatus, decompress_to_vec_zlib_with_limit};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::Workspace;
use crate::formats::SOURCE_LIMIT;
use crate::formats::pasted::plain_json;

const VERSION: u32 = 1;
/// Room for the longest source, with every character escaped.
const UNPACKED_LIMIT: usize = 2 * SOURCE_LIMIT + (1 << 20);

/// A URL fragment, without its `#`.
pub fn encode_link(workspace: &Workspace) -> String {
    format!("v{VERSION}.{}", URL_SAFE_NO_PAD.encode(compress_to_vec_zlib(json(workspace).as_bytes(), 6)))
}

fn json(workspace: &Workspace) -> String {
    serde_json::to_string(workspace).expect("a workspace is plain data")
}

pub fn encode_file(workspace: &Workspace) -> String {
    format!("{{\"passwalk\":{VERSION},\"workspace\":{}}}\n", json(workspace))
}

pub fn decode_file(text: &str) -> Result<Workspace, String> {
    #[derive(Deserialize)]
    struct File<'a> {
        passwalk: u32,
        #[serde(borrow)]
        workspace: &'a RawValue,
    }
    let damaged = |error| format!("This workspace file is damaged: {error}.");
    let text = plain_json(text);
    let file: File = serde_json::from_slice(text.as_bytes()).map_err(damaged)?;
    if file.passwalk > VERSION {
        return Err("This file was saved by a newer Passwalk than this one.".into());
    }
    serde_json::from_slice(file.workspace.get().as_bytes()).map_err(damaged)
}

pub fn decode_link(fragment: &str) -> Result<Workspace, String> {
    let damaged =
        || "This link is damaged: part of it is missing or changed. Ask for it again, whole.".to_string();
    let (tag, body) = fragment.trim_start_matches('#').split_once('.').ok_or_else(damaged)?;
    match tag.strip_prefix('v').and_then(|number| number.parse().ok()) {
        Some(VERSION) => {}
        Some(newer) if newer > VERSION => {
            return Err("This link was made by a newer Passwalk than this one.".into());
        }
        _ => return Err(damaged()),
    }
    // A link in prose often takes the punctuation after it along.
    let packed = URL_SAFE_NO_PAD
        .decode(body.trim_end_matches(['.', ',', ';', '!', '?', ')', ']']))
        .map_err(|_| damaged())?;
    let json =
        decompress_to_vec_zlib_with_limit(&packed, UNPACKED_LIMIT).map_err(|error| match error.status {
            TINFLStatus::HasMoreOutput => {
                format!("This link unpacks to more than the limit of {} MB.", UNPACKED_LIMIT >> 20)
            }
            _ => damaged(),
        })?;
    serde_json::from_slice(&json).map_err(|_| damaged())
}
