//! The manual says what the program does.

use std::fs;
use std::process::Command;
use strum::VariantArray;

use splitscope::spark::settings::{Home, Key};

use crate::project_file;
use crate::support::{BINARY, Run, Scratch};

fn pages() -> Vec<(String, String)> {
    let docs = fs::read_dir(project_file("docs"))
        .unwrap()
        .map(|entry| format!("docs/{}", entry.unwrap().file_name().display()));
    docs.chain(["README.md".to_owned()])
        .map(|name| (fs::read_to_string(project_file(&name)).unwrap(), name))
        .collect()
}

/// In a `console` block, each `$` line runs in a shell. The lines after it must be in its output, in order; `…` skips.
#[test]
fn the_commands_in_the_manual_print_what_it_says() {
    let mut commands = 0;
    let search_path = format!(
        "{}:{}",
        std::path::Path::new(BINARY).parent().unwrap().display(),
        std::env::var("PATH").unwrap()
    );
    for (page, name) in pages() {
        let scratch = Scratch::new();
        scratch.remove("data");
        scratch.link("tests", project_file("tests").to_str().unwrap());
        for block in page
            .split("```console")
            .skip(1)
            .map(|rest| rest.split("```").next().unwrap())
        {
            for (command, expected) in block
                .split("\n$ ")
                .skip(1)
                .map(|example| example.split_once('\n').unwrap_or((example, "")))
            {
                let run = Run::of(
                    Command::new("sh")
                        .args(["-c", command])
                        .env("PATH", &search_path)
                        .current_dir(scratch.path("")),
                    b"",
                );
                assert_eq!(run.status, 0, "{name}: {command}: {run:?}");
                let mut rest = run.stdout.as_str();
                for piece in expected
                    .lines()
                    .flat_map(|line| line.split('…'))
                    .map(str::trim)
                {
                    rest = rest
                        .split_once(piece)
                        .unwrap_or_else(|| {
                            panic!("{name}: {command}: no \"{piece}\" in\n{}", run.stdout)
                        })
                        .1;
                }
                commands += 1;
            }
        }
    }
    assert!(commands > 15);
}

#[test]
fn the_key_table_is_the_key_map() {
    let page = fs::read_to_string(project_file("docs/explorer.md")).unwrap();
    let rows: Vec<&str> = page
        .split("## Keys")
        .nth(1)
        .unwrap()
        .lines()
        .skip_while(|line| !line.starts_with("|--"))
        .skip(1)
        .take_while(|line| line.starts_with('|'))
        .collect();
    let expected: Vec<String> = splitscope::ui::tui::key_table()
        .map(|(keys, help)| format!("| `{}` | {help} |", keys.replace(' ', "` `")))
        .collect();
    assert_eq!(rows, expected);
}

#[test]
fn every_flag_and_setting_is_in_the_manual() {
    let manual: String = pages().into_iter().map(|(page, _)| page).collect();
    let helps =
        ["plan", "watch", "tune", "scans", "export"].map(|command| format!("{command} --help"));
    for arguments in helps.iter().map(String::as_str).chain(["--help-all"]) {
        let help = Scratch::new().run(arguments).stdout;
        for flag in help.lines().filter_map(|line| {
            line.split_whitespace()
                .next()
                .filter(|word| word.starts_with("--"))
        }) {
            assert!(manual.contains(flag), "{flag}");
        }
    }
    for key in Key::VARIANTS
        .iter()
        .filter(|key| key.spec().home != Home::Flag)
    {
        assert!(
            manual.contains(&format!(
                "`{}`",
                splitscope::answer::explanation::short_name(*key)
            )),
            "{key:?}"
        );
    }
}

/// The anchors that GitHub gives a page's headings. A `#` in a fenced block starts a comment, not a heading.
fn anchors(page: &str) -> Vec<String> {
    page.split("```")
        .step_by(2)
        .flat_map(str::lines)
        .filter(|line| line.starts_with('#'))
        .map(|heading| {
            heading
                .trim_start_matches('#')
                .trim()
                .to_lowercase()
                .replace(' ', "-")
                .replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
        })
        .collect()
}

#[test]
fn links_lead_somewhere_and_the_readme_lists_every_page() {
    let readme = fs::read_to_string(project_file("README.md")).unwrap();
    for (page, name) in pages() {
        assert!(
            name == "README.md" || readme.contains(&format!("({name})")),
            "{name}"
        );
        for link in page
            .split("](")
            .skip(1)
            .map(|rest| rest.split(')').next().unwrap())
            .filter(|link| !link.contains("://"))
        {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                project_file(&name)
            } else {
                project_file(&name).parent().unwrap().join(file)
            };
            assert!(target.exists(), "{name}: {link}");
            if !anchor.is_empty() {
                let headings = anchors(&fs::read_to_string(target).unwrap());
                assert!(headings.contains(&anchor.to_owned()), "{name}: {link}");
            }
        }
    }
}

#[test]
fn the_list_of_functions_is_the_table_of_functions() {
    let page = fs::read_to_string(project_file("docs/filters.md")).unwrap();
    for (family, names) in splitscope::spark::sql::function_names() {
        let row = format!("| {family} | `{}` |", names.join("`, `"));
        assert!(
            page.lines().any(|line| line == row),
            "docs/filters.md lacks\n{row}"
        );
    }
}

#[test]
fn a_command_takes_the_flag_for_all_help_too() {
    let scratch = Scratch::new();
    scratch.run("plan --help-all").prints("--max-skew");
}
