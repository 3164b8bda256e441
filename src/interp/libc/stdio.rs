//! `<stdio.h>`. Files exist only within a run, which starts with none.

use std::mem::take;

use rustc_hash::FxHashMap;

use super::{Call, EOF, Function};
use crate::interp::bytes::{Bytes, Owner};
use crate::interp::{Cause, Trap, Trapped};
use crate::ir::{Func, Module, Piece, Role, Static, Type};

const STDIN: usize = 0;
const STDOUT: usize = 1;
const STDERR: usize = 2;
const NO_SUCH_FILE: u64 = 2;

#[derive(Clone, Copy, Default)]
struct Stream {
    file: usize,
    position: usize,
    appends: bool,
    at_end: bool,
    /// Where `ungetc` put another byte, and what a seek brings back there.
    displaced: Option<(usize, u8)>,
}

#[derive(Default)]
pub struct Files {
    /// The standard three come first. Of the two outputs, they hold only an unfinished character.
    contents: Vec<Vec<u8>>,
    names: FxHashMap<Vec<u8>, usize>,
    /// By the address of their `FILE`.
    streams: FxHashMap<u64, Stream>,
    standard: [u64; 3],
    has_input: bool,
    written: usize,
}

/// An output is text. A byte in it that is not UTF-8 is held as this private character plus the byte.
const STRAY_BYTES: u32 = 0x10fe00;

/// The bytes that a program wrote.
pub fn output_bytes(output: &str) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(output.len());
    for letter in output.chars() {
        match u32::from(letter).wrapping_sub(STRAY_BYTES) {
            stray @ 0x80..0x100 => bytes.push(stray as u8),
            _ => bytes.extend(letter.encode_utf8(&mut [0; 4]).bytes()),
        }
    }
    bytes
}

impl Files {
    /// Opens the standard streams, and gives the externs such as `stdout` their values.
    pub fn start(&mut self, module: &Module, bytes: &mut Bytes, input: Option<&[u8]>) -> Trapped<()> {
        self.has_input = input.is_some();
        self.contents = vec![input.unwrap_or_default().to_vec(), Vec::new(), Vec::new()];
        for file in [STDIN, STDOUT, STDERR] {
            self.standard[file] = self.open(bytes, Stream { file, ..Stream::default() })?;
        }
        let is_missing = |&item: &Func| module[item].role == Role::Static && module[item].contents.is_none();
        for item in module.items().filter(is_missing) {
            // macOS has `__stdoutp`.
            let name = module.func_name(item);
            let name = name.trim_start_matches('_').trim_end_matches('p');
            if let Some(file) = ["stdin", "stdout", "stderr"].iter().position(|&known| known == name) {
                let pieces = vec![Piece::Text(self.standard[file].to_le_bytes().into())];
                bytes.fill_static(item, &Static { mutable: true, pieces })?;
            }
        }
        Ok(())
    }

    fn open(&mut self, bytes: &mut Bytes, stream: Stream) -> Trapped<u64> {
        let address = bytes.allocate(0, Owner::Library)?;
        self.streams.insert(address, stream);
        Ok(address)
    }

    /// Moves the finished characters of an output to its text, or all of them when the run is over.
    pub fn drain(&mut self, errors: bool, text: &mut String, is_over: bool) {
        let Some(pending) = self.contents.get_mut(if errors { STDERR } else { STDOUT }) else { return };
        let written = take(pending);
        let mut chunks = written.utf8_chunks().peekable();
        while let Some(chunk) = chunks.next() {
            text.push_str(chunk.valid());
            match chunks.peek() {
                None if !is_over => pending.extend(chunk.invalid()),
                _ => text.extend(
                    chunk.invalid().iter().filter_map(|&byte| char::from_u32(STRAY_BYTES + u32::from(byte))),
                ),
            }
        }
    }
}

pub fn find(name: &str) -> Option<Function> {
    Some(match name.trim_end_matches("_unlocked").trim_end_matches("64") {
        "printf" => |c| c.print(c.standard(STDOUT), 0, c.args_from(1)),
        "vprintf" => |c| c.print(c.standard(STDOUT), 0, c.va_list(1)),
        "fprintf" => |c| c.print(c.arg(0), 1, c.args_from(2)),
        "vfprintf" => |c| c.print(c.arg(0), 1, c.va_list(2)),
        "sprintf" => |c| c.print_into(u64::MAX, 1, c.args_from(2)),
        "vsprintf" => |c| c.print_into(u64::MAX, 1, c.va_list(2)),
        "snprintf" => |c| c.print_into(c.arg(1), 2, c.args_from(3)),
        "vsnprintf" => |c| c.print_into(c.arg(1), 2, c.va_list(3)),
        "__printf_chk" => |c| c.print(c.standard(STDOUT), 1, c.args_from(2)),
        "__fprintf_chk" => |c| c.print(c.arg(0), 2, c.args_from(3)),
        "__sprintf_chk" => |c| c.print_into(u64::MAX, 3, c.args_from(4)),
        "__snprintf_chk" => |c| c.print_into(c.arg(1), 4, c.args_from(5)),
        "__vsnprintf_chk" => |c| c.print_into(c.arg(1), 4, c.va_list(5)),
        "dprintf" => |c| c.print(c.standard(c.arg(0) as usize), 1, c.args_from(2)),
        "asprintf" => |c| c.print_to_heap(c.args_from(2)),
        "vasprintf" => |c| c.print_to_heap(c.va_list(2)),
        "putchar" => |c| c.put_char(c.standard(STDOUT)),
        "putc" | "fputc" => |c| c.put_char(c.arg(1)),
        "puts" => |c| c.text(0).and_then(|line| c.write(c.standard(STDOUT), &[&line, &b"\n"[..]].concat())),
        "fputs" => |c| c.text(0).and_then(|text| c.write(c.arg(1), &text)).map(|_| 1),
        "fwrite" => |c| {
            c.write_from(c.arg(3), c.arg(0), c.arg(1).saturating_mul(c.arg(2)))
                .map(|size| size / c.arg(1).max(1))
        },
        "write" => |c| c.write_from(c.standard(c.arg(0) as usize), c.arg(1), c.arg(2)),
        "read" => |c| {
            let read = c.read(c.standard(c.arg(0) as usize), c.arg(2), None)?;
            c.put(c.arg(1), &read).map(|_| read.len() as u64)
        },
        "fileno" => |c| Ok(c.stream(c.arg(0))?.0.file as u64),
        "perror" => |c| c.print_error(),
        "getchar" => |c| c.get_char(c.standard(STDIN)),
        "getc" | "fgetc" => |c| c.get_char(c.arg(0)),
        "ungetc" => |c| c.unget(),
        "fgets" => |c| {
            let line = c.read(c.arg(2), c.arg(1).saturating_sub(1), Some(b'\n'))?;
            if line.is_empty() && c.arg(1) != 1 { Ok(0) } else { c.put_text(c.arg(0), &line) }
        },
        "getline" => |c| c.get_line(c.arg(2), b'\n'),
        "getdelim" | "__getdelim" => |c| c.get_line(c.arg(3), c.arg(2) as u8),
        "fread" => |c| {
            let read = c.read(c.arg(3), c.arg(1).saturating_mul(c.arg(2)), None)?;
            c.put(c.arg(0), &read).map(|_| read.len() as u64 / c.arg(1).max(1))
        },
        "scanf" => |c| c.scan_stream(c.standard(STDIN), 0, c.args_from(1)),
        "fscanf" => |c| c.scan_stream(c.arg(0), 1, c.args_from(2)),
        "sscanf" => |c| c.text(0).and_then(|input| Ok(c.scan(&input, 1, c.args_from(2))?.0)),
        "vsscanf" => |c| c.text(0).and_then(|input| Ok(c.scan(&input, 1, c.va_list(2))?.0)),
        "fopen" => |c| c.open_named(),
        "freopen" => |c| {
            let opened = c.open_named()?;
            let streams = &mut c.state.files.streams;
            let Some(stream) = streams.remove(&opened) else { return Ok(0) };
            streams.insert(c.args.get(2).copied().unwrap_or(0), stream);
            Ok(c.arg(2))
        },
        "tmpfile" => |c| {
            let files = &mut c.state.files;
            files.contents.push(Vec::new());
            files.open(c.bytes, Stream { file: files.contents.len() - 1, ..Stream::default() })
        },
        "fclose" => |c| {
            c.stream(c.arg(0)).map(drop).map(|()| c.state.files.streams.remove(&c.arg(0)).map_or(EOF, |_| 0))
        },
        "remove" | "unlink" => |c| c.text(0).map(|name| c.state.files.names.remove(&name).map_or(EOF, |_| 0)),
        "rename" => |c| {
            let (old, new) = (c.text(0)?, c.text(1)?);
            let Some(file) = c.state.files.names.remove(&old) else { return Ok(EOF) };
            c.state.files.names.insert(new, file);
            Ok(0)
        },
        "fseek" | "fseeko" | "rewind" => |c| c.seek(c.arg(1), c.arg(2)),
        "fsetpos" => |c| c.seek(c.bytes.load(Type::I64, c.arg(1))?, 0),
        "ftell" | "ftello" => |c| c.tell(),
        "fgetpos" => |c| c.tell().and_then(|at| c.bytes.store(Type::I64, c.arg(1), at)).map(|()| 0),
        "feof" => |c| Ok(c.stream(c.arg(0))?.0.at_end.into()),
        "clearerr" => |c| c.stream(c.arg(0)).map(|(stream, _)| take(&mut stream.at_end).into()),
        "fflush" | "ferror" | "setbuf" | "setvbuf" => |_| Ok(0),
        _ => return None,
    })
}

impl Call<'_, '_> {
    fn standard(&self, file: usize) -> u64 {
        self.state.files.standard.get(file).copied().unwrap_or(0)
    }

    /// With the contents of its file.
    fn stream(&mut self, address: u64) -> Trapped<(&mut Stream, &mut Vec<u8>)> {
        if address == self.standard(STDIN) && !self.state.files.has_input {
            self.outcome.wants_input = true;
            return Err(Box::new(Trap(Cause::Missing, "the run has no standard input".into())));
        }
        let Files { streams, contents, .. } = &mut self.state.files;
        let stream =
            streams.get_mut(&address).ok_or_else(|| Trap::fault("this `FILE *` is no open stream"))?;
        let contents = &mut contents[stream.file];
        Ok((stream, contents))
    }

    fn write(&mut self, address: u64, bytes: &[u8]) -> Trapped<u64> {
        let (stream, contents) = self.stream(address)?;
        let (file, before) = (stream.file, contents.len());
        let start = if stream.appends || matches!(file, STDOUT | STDERR) { before } else { stream.position };
        stream.position = start + bytes.len();
        contents.resize(before.max(stream.position), 0);
        contents[start..stream.position].copy_from_slice(bytes);
        self.state.files.written += contents.len() - before;
        match file {
            STDOUT => self.state.files.drain(false, &mut self.outcome.output, false),
            STDERR => self.state.files.drain(true, &mut self.outcome.errors, false),
            _ => {}
        }
        if self.state.files.written > self.output_limit {
            return Err(Trap::limit("output", self.output_limit >> 20));
        }
        Ok(bytes.len() as u64)
    }

    fn write_from(&mut self, stream: u64, address: u64, size: u64) -> Trapped<u64> {
        self.work += size;
        let bytes = self.bytes.read(address, size)?.to_vec();
        self.write(stream, &bytes)
    }

    fn put_char(&mut self, stream: u64) -> Trapped<u64> {
        self.write(stream, &[self.arg(0) as u8]).map(|_| self.arg(0) % 256)
    }

    fn print(&mut self, stream: u64, format: usize, args: Vec<u64>) -> Trapped<u64> {
        let text = self.format(format, args)?;
        self.write(stream, &text)
    }

    fn print_into(&mut self, room: u64, format: usize, args: Vec<u64>) -> Trapped<u64> {
        let text = self.format(format, args)?;
        if room > 0 {
            self.put_text(self.arg(0), &text[..(room - 1).min(text.len() as u64) as usize])?;
        }
        Ok(text.len() as u64)
    }

    fn print_to_heap(&mut self, args: Vec<u64>) -> Trapped<u64> {
        let text = self.format(1, args)?;
        let block = self.malloc(text.len() as u64 + 1)?;
        self.bytes.store(Type::PTR, self.arg(0), block)?;
        self.put(block, &text).map(|_| text.len() as u64)
    }

    fn print_error(&mut self) -> Trapped<u64> {
        let (mut line, errno) =
            (if self.arg(0) == 0 { Vec::new() } else { self.text(0)? }, self.own_word("errno")?);
        line.extend(if line.is_empty() { "" } else { ": " }.bytes());
        line.extend(super::stdlib::error_text(self.bytes.load(Type::I32, errno)?).bytes().chain(*b"\n"));
        self.write(self.standard(STDERR), &line)
    }

    /// At most so many bytes, and none after `last`.
    fn read(&mut self, address: u64, most: u64, last: Option<u8>) -> Trapped<Vec<u8>> {
        let (stream, contents) = self.stream(address)?;
        let rest = contents.get(stream.position..).unwrap_or_default();
        let rest = &rest[..most.min(rest.len() as u64) as usize];
        let end = last.and_then(|last| rest.iter().position(|&byte| byte == last));
        stream.at_end |= end.is_none() && (rest.len() as u64) < most;
        let read = rest[..end.map_or(rest.len(), |end| end + 1)].to_vec();
        stream.position += read.len();
        Ok(read)
    }

    fn get_char(&mut self, stream: u64) -> Trapped<u64> {
        Ok(self.read(stream, 1, None)?.first().map_or(EOF, |&byte| byte.into()))
    }

    fn get_line(&mut self, stream: u64, last: u8) -> Trapped<u64> {
        let (line, [block_at, size_at]) =
            (self.read(stream, u64::MAX, Some(last))?, [self.arg(0), self.arg(1)]);
        let (mut block, size) = (self.bytes.load(Type::PTR, block_at)?, line.len() as u64 + 1);
        if block == 0 || self.bytes.load(Type::I64, size_at)? < size {
            block = self.realloc(block, size)?;
            self.bytes.store(Type::PTR, block_at, block)?;
            self.bytes.store(Type::I64, size_at, size)?;
        }
        self.put_text(block, &line).map(|_| if line.is_empty() { EOF } else { size - 1 })
    }

    fn unget(&mut self) -> Trapped<u64> {
        let (letter, (stream, contents)) = (self.arg(0), self.stream(self.arg(1))?);
        let Some(byte) = contents.get_mut(stream.position.wrapping_sub(1)).filter(|_| letter != EOF) else {
            return Ok(EOF);
        };
        let held = std::mem::replace(byte, letter as u8);
        (stream.position, stream.at_end) = (stream.position - 1, false);
        if held != letter as u8 {
            stream.displaced = Some((stream.position, held));
        }
        Ok(letter % 256)
    }

    fn scan_stream(&mut self, address: u64, format: usize, args: Vec<u64>) -> Trapped<u64> {
        let (stream, contents) = self.stream(address)?;
        let (position, input) = (stream.position, take(contents));
        let (assigned, taken) = self.scan(input.get(position..).unwrap_or_default(), format, args)?;
        let (stream, contents) = self.stream(address)?;
        stream.position += taken;
        stream.at_end |= stream.position >= input.len();
        *contents = input;
        Ok(assigned)
    }

    fn open_named(&mut self) -> Trapped<u64> {
        let (name, mode) = (self.text(0)?, self.text(1)?.first().copied());
        let files = &mut self.state.files;
        if mode == Some(b'w') || (mode == Some(b'a') && !files.names.contains_key(&name)) {
            files.names.insert(name.clone(), files.contents.len());
            files.contents.push(Vec::new());
        }
        match files.names.get(&name) {
            Some(&file) => {
                files.open(self.bytes, Stream { file, appends: mode == Some(b'a'), ..Stream::default() })
            }
            None => self.set_errno(NO_SUCH_FILE).map(|()| 0),
        }
    }

    fn tell(&mut self) -> Trapped<u64> {
        Ok(self.stream(self.arg(0))?.0.position as u64)
    }

    fn seek(&mut self, by: u64, whence: u64) -> Trapped<u64> {
        let (by, limit) = (by as i64, self.output_limit);
        let (stream, contents) = self.stream(self.arg(0))?;
        let from = [0, stream.position, contents.len()].get(whence as usize).copied();
        let target = from.and_then(|from| from.checked_add_signed(by.try_into().ok()?));
        let Some(position) = target.filter(|&position| position <= limit) else { return Ok(EOF) };
        (stream.position, stream.at_end) = (position, false);
        if let Some((at, byte)) = stream.displaced.take() {
            contents[at] = byte;
        }
        Ok(0)
    }
}
