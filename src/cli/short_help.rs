//! Keeps the first help that a newcomer sees to the flags that most people need.

use clap::Command;

const USUAL_ARGUMENTS: [&str; 12] = [
    "paths",
    "api",
    "min_partitions",
    "cores",
    "num_executors",
    "executor_cores",
    "conf",
    "clauses",
    "listing",
    "event_log",
    "scan",
    "help_all",
];

/// The other flags still work. `--help-all`, each command's help and the man page show them, in their groups.
pub fn with_usual_flags(command: Command) -> Command {
    command.mut_args(|argument| {
        let name = argument.get_id().as_str().replace('-', "_");
        let is_usual = USUAL_ARGUMENTS.contains(&name.as_str());
        argument
            .hide(!is_usual)
            .help_heading(None)
            .hide_possible_values(name == "api")
    })
}
