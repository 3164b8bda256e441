//! Lessons: Markdown in which each `##` heading starts a page, and each page sets up a workspace.
//! Stored lessons must keep opening, so a change to what a version means needs a new version.

use serde::Serialize;
use tsify::Tsify;

use super::naming::{parse_step_name, words};
use super::{At, Selection, Session, ValueName, Workspace};
use crate::formats::Format;
use crate::formats::pasted::{is_blank, trimmed};
use crate::passes::parse_pipeline;
use crate::words::did_you_mean;

const OPENING: &str = "passwalk lesson ";
const VERSION: u32 = 1;
const MOST_BYTES: usize = 256 << 10;
const MOST_PAGES: usize = 100;
const SETTINGS: [&str; 9] =
    ["pipeline", "arguments", "function", "panes", "show", "step", "select", "pick", "answer"];

#[derive(Debug, Serialize, Tsify)]
pub struct Lesson {
    pub title: String,
    /// The text before the first page.
    pub about: String,
    pub pages: Vec<LessonPage>,
}

/// Its texts are Markdown.
#[derive(Clone, Debug, Default, Serialize, Tsify)]
pub struct LessonPage {
    pub title: String,
    pub text: String,
    /// Asks where the page's step happens, which stays hidden until then.
    pub question: Option<String>,
    /// The blocks that answer the question. Without any, the place of the step does.
    pub answer: Vec<String>,
    /// What follows the question.
    pub explanation: String,
    pub workspace: Workspace,
}

/// An error names its line.
pub fn read_lesson(text: &str) -> Result<Lesson, String> {
    if text.len() > MOST_BYTES {
        return Err(format!("This lesson is longer than the limit of {} kB.", MOST_BYTES >> 10));
    }
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    // The whole lesson may stand in a fence.
    let text =
        if text.trim_start().starts_with("```") { text.trim_end().trim_end_matches('`') } else { &text };
    let mut lines = (1..).zip(text.lines());
    let opening = lines.by_ref().map(|(_, line)| trimmed(line)).find(|line| !line.is_empty()).unwrap_or("");
    match opening.replace(is_blank, " ").strip_prefix(OPENING).and_then(|number| number.parse().ok()) {
        Some(VERSION) => {}
        Some(newer) if newer > VERSION => {
            return Err("This lesson was written for a newer Passwalk than this one.".into());
        }
        _ => return Err(format!("A lesson starts with the line `{OPENING}{VERSION}`.")),
    }
    let mut reader = Reader::default();
    for (number, line) in lines {
        reader.take(number, line)?;
    }
    reader.finish()
}

#[derive(Default)]
struct Reader {
    title: String,
    about: String,
    pages: Vec<LessonPage>,
    /// The page being read. Before the first heading, it gathers what the first page inherits.
    page: LessonPage,
    heading_line: Option<u32>,
    /// Resolved at the page's end, since it depends on the pipeline.
    step: Option<(u32, String)>,
    /// The line of the open fence, and whether it holds the program.
    fence: Option<(u32, bool)>,
}

fn at_line(number: u32, message: &str) -> String {
    format!("Line {number} of the lesson: {message}.")
}

fn after_mark<'a>(line: &'a str, mark: &str) -> Option<&'a str> {
    line.strip_prefix(mark)?.strip_prefix(is_blank)
}

impl Reader {
    fn take(&mut self, number: u32, line: &str) -> Result<(), String> {
        // Text from slides has spaces that do not break. In a program they are left to its reader.
        let line = &if self.fence.is_some() { line.into() } else { line.replace('\u{a0}', " ") };
        let language = line.trim_end().strip_prefix("```");
        if let Some((_, is_program)) = self.fence {
            self.fence.take_if(|_| language == Some(""));
            if !is_program {
                self.write(line);
            } else if self.fence.is_some() {
                self.page.workspace.source.extend([line, "\n"]);
            }
        } else if let Some(language) = language {
            let format = Format::of_file(&format!("program.{}", language.trim()));
            self.fence = Some((number, format.is_some()));
            if format.is_some() {
                let workspace = &mut self.page.workspace;
                (workspace.source, workspace.format, workspace.step) = (String::new(), format, None);
                (workspace.arguments, workspace.show.function) = (None, None);
            } else {
                self.write(line);
            }
        } else if let Some(title) = after_mark(line, "##") {
            self.end_page()?;
            (self.page.title, self.heading_line) = (title.trim().into(), Some(number));
        } else if let Some(title) = after_mark(line, "#").filter(|_| self.title.is_empty()) {
            self.title = title.trim().into();
        } else if let Some(asked) = after_mark(line, ">").filter(|_| self.page.explanation.is_empty()) {
            self.page.question.get_or_insert_default().extend([asked.trim(), " "]);
        } else if let Some((name, value)) = self.setting(line) {
            self.set(number, name, value).map_err(|message| at_line(number, &message))?;
        } else {
            self.write(line);
        }
        Ok(())
    }

    /// Before a page's prose, any word in lower case counts, so that a misspelt setting is reported.
    fn setting<'a>(&self, line: &'a str) -> Option<(&'a str, &'a str)> {
        let (name, value) = line.trim_start().split_once(':')?;
        let is_word = !name.is_empty() && name.bytes().all(|letter| letter.is_ascii_lowercase());
        (SETTINGS.contains(&name) || is_word && self.page.text.is_empty()).then(|| (name, value.trim()))
    }

    fn write(&mut self, line: &str) {
        let page = &mut self.page;
        let text = if page.question.is_some() { &mut page.explanation } else { &mut page.text };
        if !(text.is_empty() && line.trim().is_empty()) {
            text.extend([line, "\n"]);
        }
    }

    fn set(&mut self, number: u32, name: &str, value: &str) -> Result<(), String> {
        let (workspace, words) = (&mut self.page.workspace, words(value));
        match (name, &words[..]) {
            ("pipeline", _) => (workspace.pipeline, workspace.step) = (parse_pipeline(value)?, None),
            ("arguments", _) => workspace.arguments = Some(value.into()),
            ("function", [] | [_]) => workspace.show.function = words.first().cloned(),
            ("panes", [_, ..]) => workspace.view.panels = panels(&words),
            ("show", _) => set_switches(workspace, &words)?,
            ("step", _) => self.step = Some((number, value.into())),
            ("select", [function, block]) => {
                workspace.selection =
                    Some(Selection { function: function.clone(), block: block.clone(), avoiding: None });
            }
            ("pick", [_, _] | [_, _, _, _]) => {
                let name = |pair: &[String]| ValueName { function: pair[0].clone(), value: pair[1].clone() };
                workspace.view.picked = words.chunks(2).map(name).collect();
            }
            ("answer", _) => self.page.answer = words,
            ("function", _) => return Err("`function` takes one name, or none for all functions".into()),
            ("panes", _) => return Err("`panes` takes the names of panes, such as `ir cfg`".into()),
            ("select", _) => return Err("`select` takes a function and a block".into()),
            ("pick", _) => return Err("`pick` takes a function and a value, once or twice".into()),
            _ => return Err(unknown("setting", name, &SETTINGS)),
        }
        Ok(())
    }

    fn end_page(&mut self) -> Result<(), String> {
        let workspace = &mut self.page.workspace;
        if let Some((number, name)) = self.step.take() {
            workspace.step =
                parse_step_name(&name, &workspace.pipeline).map_err(|why| at_line(number, &why))?;
        }
        let mut inherited = Workspace { selection: None, ..workspace.clone() };
        inherited.view.picked.clear();
        let page =
            std::mem::replace(&mut self.page, LessonPage { workspace: inherited, ..Default::default() });
        let Some(heading) = self.heading_line else {
            self.about = page.text;
            return Ok(());
        };
        if page.workspace.source.is_empty() {
            return Err(at_line(
                heading,
                "this page has no program; give one in a fenced `pw` or `bril` block",
            ));
        }
        if page.question.is_some() && page.workspace.step.is_none() {
            return Err(at_line(heading, "this page has a question, so it needs a `step`"));
        }
        if self.pages.len() == MOST_PAGES {
            return Err(at_line(heading, &format!("a lesson has at most {MOST_PAGES} pages")));
        }
        self.pages.push(page);
        Ok(())
    }

    fn finish(mut self) -> Result<Lesson, String> {
        if let Some((number, _)) = self.fence {
            return Err(at_line(number, "this fenced block is never closed"));
        }
        self.end_page()?;
        if self.title.is_empty() || self.pages.is_empty() {
            return Err("A lesson needs a `# Title`, and a `## Heading` for each page.".into());
        }
        Ok(Lesson { title: self.title, about: self.about, pages: self.pages })
    }
}

fn unknown(what: &str, name: &str, known: &[&str]) -> String {
    let hint = did_you_mean(name, known).unwrap_or_else(|| format!("there are `{}`", known.join("`, `")));
    format!("`{name}` is no {what} ({hint})")
}

fn set_switches(workspace: &mut Workspace, on: &[String]) -> Result<(), String> {
    const SWITCHES: [&str; 4] = ["analyses", "remarks", "phi", "compact"];
    if let Some(other) = on.iter().find(|word| !SWITCHES.contains(&word.as_str())) {
        return Err(unknown("switch", other, &SWITCHES));
    }
    let Workspace { show, view, .. } = workspace;
    [show.analyses, show.remarks, view.phi, view.compact] =
        SWITCHES.map(|name| on.iter().any(|word| word == name));
    Ok(())
}

/// The first pane is the one that a phone shows. No pass opens a view that the lesson did not ask for.
fn panels(panes: &[String]) -> Vec<String> {
    let pane = |name: &str| name.split(':').next().unwrap_or(name).to_string();
    let views = panes.iter().filter(|name| name.contains(':')).cloned();
    let rest = [format!("front:{}", pane(&panes[0])), "pinned".into()];
    panes.iter().map(|name| pane(name)).chain(views).chain(rest).collect()
}

impl LessonPage {
    /// Gives the sentence of the page's step, if all that the page names exists.
    pub fn check(&self) -> Result<String, String> {
        let Workspace { source, format, pipeline, step, selection, show, view, .. } = self.workspace.clone();
        let mut session = Session::open(source, format, &pipeline)
            .map_err(|rejection| format!("its program is refused: {}", rejection.problems[0].message))?;
        let step = match step.map(|name| (session.find_step(&name), name)) {
            None => 0,
            Some((found, _)) if found.exact => found.step,
            Some((_, name)) => return Err(format!("there is no such `{}` step", name.rule)),
        };
        let at = At { step, show, ..At::default() };
        let frame = session.frame(&at);
        if !frame.shown {
            return Err("its step is hidden by `show` or `function`".into());
        }
        let answers = self.answer.iter().map(|block| Selection {
            function: frame.function.clone(),
            block: block.clone(),
            avoiding: None,
        });
        let before = step.saturating_sub(1);
        for (step, named) in answers.map(|named| (before, named)).chain(selection.map(|named| (step, named)))
        {
            let at = At { step, veiled: step < at.step, selection: Some(named.clone()), ..at.clone() };
            if session.frame(&at).selected.is_none() {
                return Err(format!("block `{}` is not in view", named.block));
            }
        }
        let chain = (view.picked.len() == 2).then(|| session.flow(&at, &view.picked).chain).flatten();
        let sentences = frame.told.map(|told| told.text).into_iter().chain(chain.map(|chain| chain.summary));
        Ok(sentences.collect::<Vec<_>>().join(" "))
    }
}
