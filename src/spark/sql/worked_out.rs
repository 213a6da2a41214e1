//! What a clause comes to once its constants are worked out, such as `day >= 2026-12-26`.

use jiff::tz::TimeZone;

use super::calendar::{Civil, MICROSECONDS_IN_A_DAY};
use super::cast::{SqlRules, parse_constant};
use super::expression::Expression;
use super::function::Term;
use super::function::Typer;
use super::function::is_of_the_present;
use super::sql_text::sql_text;
use super::value::{DataType, Value};

/// For people, with dates as Spark's plans show them. `None` if there is nothing to work out.
pub fn worked_out(expression: &Expression, rules: &SqlRules) -> Option<String> {
    let mut folded = expression.clone();
    let typer = Typer {
        columns: &[],
        rules,
    };
    fold(&mut folded, &typer);
    if folded == *expression {
        return None;
    }
    let text = sql_text(&folded);
    Some(match folded {
        Expression::And(_) | Expression::Or(_) => text[1..text.len() - 1].to_owned(),
        _ => text,
    })
}

fn fold(expression: &mut Expression, typer: &Typer) {
    let is_computed = match expression {
        Expression::Call(..) | Expression::Cast(..) => true,
        Expression::TypedText(..) => reads_clock(expression, typer.rules),
        _ => false,
    };
    if is_computed && let Some(literal) = literal_for(expression, typer) {
        *expression = literal;
        return;
    }
    for child in expression.children_mut() {
        fold(child, typer);
    }
}

/// A timestamp becomes what the session's clock shows.
fn literal_for(expression: &Expression, typer: &Typer) -> Option<Expression> {
    let constant = typer.term(expression).ok()?;
    match (constant.term, constant.data_type) {
        (_, DataType::Interval(_) | DataType::Time) => None,
        (Term::Constant(Value::Timestamp(instant)), DataType::Timestamp) => {
            let civil = Civil::of_instant(instant, &typer.rules.time_zone);
            let on_the_wall = Value::Timestamp(civil.to_instant(&TimeZone::UTC)?);
            Some(Expression::Literal(on_the_wall, DataType::TimestampNtz))
        }
        (Term::Constant(value), data_type) => Some(Expression::Literal(value, data_type)),
        _ => None,
    }
}

/// Whether it can depend on when the job runs: by `current_date()` and its kin, or by a string such as `'today'`.
pub fn reads_clock(expression: &Expression, rules: &SqlRules) -> bool {
    match expression {
        Expression::Call(name, arguments) if arguments.is_empty() => is_of_the_present(name),
        Expression::TypedText(text, _) | Expression::Literal(Value::String(text), _) => {
            let next_day = &SqlRules {
                now: rules.now + 2 * MICROSECONDS_IN_A_DAY,
                ..rules.clone()
            };
            // Most strings are dates or plain words, and a list can have thousands.
            let can_be_relative =
                text.contains(':') || text.trim().starts_with(['n', 't', 'y', 'N', 'T', 'Y']);
            let read = |rules| parse_constant(text, DataType::Timestamp, rules);
            can_be_relative && read(rules) != read(next_day)
        }
        _ => {
            let children = expression.children();
            children.iter().any(|child| reads_clock(child, rules))
        }
    }
}
