//! Tells `sqlparser` where Spark's `SqlBaseParser` differs from its own grammar.
//!
//! The crate's `SparkSqlDialect` has no escapes, raw strings or intervals of several units, binds `||` as `*`, and
//! takes columns such as `floor` for keywords.

use std::any::TypeId;

use sqlparser::ast::{BinaryOperator, Expr, Ident, ObjectName, UnaryOperator, Value};
use sqlparser::dialect::{Dialect, GenericDialect, Precedence};
use sqlparser::keywords::Keyword;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Token, Word};

use super::errors::MAX_DEPTH;
use crate::spark::sql::value::DataType;

const INTERVAL_UNITS: [&str; 10] = [
    "year",
    "month",
    "week",
    "day",
    "hour",
    "minute",
    "second",
    "millisecond",
    "microsecond",
    "nanosecond",
];
/// The operators that bind otherwise than by the crate's default, on its scale.
const PREDICATE: u8 = 17;
const BITWISE_SHIFT: u8 = 25;

type Parsed = Result<Expr, ParserError>;

#[derive(Debug)]
pub struct SparkDialect;

/// Implements methods that only say yes.
macro_rules! yes {
    ($($method:ident),* $(,)?) => {
        $(fn $method(&self) -> bool { true })*
    };
}

impl Dialect for SparkDialect {
    /// The crate reads raw strings and `STRUCT<…>` only for dialects that it knows by their type.
    fn dialect(&self) -> TypeId {
        TypeId::of::<GenericDialect>()
    }

    fn is_delimited_identifier_start(&self, character: char) -> bool {
        character == '`'
    }

    fn is_identifier_start(&self, character: char) -> bool {
        character.is_alphabetic() || character == '_'
    }

    fn is_identifier_part(&self, character: char) -> bool {
        character.is_alphanumeric() || character == '_'
    }

    yes!(
        allow_extract_custom,
        allow_extract_single_quotes,
        supports_aliased_function_args,
        supports_bang_not_operator,
        supports_bitwise_shift_operators,
        supports_comma_separated_trim,
        supports_cte_without_as,
        supports_data_type_collation,
        supports_extract_comma_syntax,
        supports_filter_during_aggregation,
        supports_group_by_expr,
        supports_group_by_with_modifier,
        supports_interval_options,
        supports_lambda_functions,
        supports_map_literal_with_angle_brackets,
        supports_nested_comments,
        supports_pipe_operator,
        supports_select_wildcard_except,
        supports_string_literal_backslash_escape,
        supports_struct_literal,
        supports_values_as_table_factor,
    );

    /// After an error in one of these, the crate does not try the word again as a name, and so reports that error.
    fn is_reserved_for_identifier(&self, keyword: Keyword) -> bool {
        use Keyword::{CASE, CAST, EXISTS, TRY_CAST};
        matches!(keyword, CASE | CAST | TRY_CAST | EXISTS)
    }

    fn prec_value(&self, precedence: Precedence) -> u8 {
        match precedence {
            Precedence::Between | Precedence::Like | Precedence::Is => PREDICATE,
            other => GenericDialect.prec_value(other),
        }
    }

    fn get_next_precedence(&self, parser: &Parser) -> Option<Result<u8, ParserError>> {
        Some(Ok(match parser.peek_token_ref().token {
            Token::StringConcat => self.prec_value(Precedence::PlusMinus),
            Token::ShiftLeft | Token::ShiftRight => BITWISE_SHIFT,
            _ => return None,
        }))
    }

    fn parse_prefix(&self, parser: &mut Parser) -> Option<Parsed> {
        let first = parser.peek_token();
        match first.token {
            Token::Word(word) if word.quote_style.is_none() => after_word(parser, &word),
            Token::Tilde => Some(unary(
                parser,
                UnaryOperator::BitwiseNot,
                Precedence::MulDivModOp,
            )),
            // This spares a long list the crate's attempt to read each value as a type.
            Token::Number(..) | Token::SingleQuotedString(_) => {
                Some(parser.parse_value().map(Expr::Value))
            }
            _ => None,
        }
    }

    fn parse_infix(&self, parser: &mut Parser, left: &Expr, precedence: u8) -> Option<Parsed> {
        let name = if parser.parse_keyword(Keyword::DIV) {
            "div"
        } else if parser.consume_tokens(&[Token::ShiftRight, Token::Gt]) {
            "shiftrightunsigned"
        } else {
            return None;
        };
        // The left side has to be copied, which for a long chain would take quadratic time.
        let chain = std::iter::successors(Some(left), |operand| match operand {
            Expr::BinaryOp { left, .. } => Some(left),
            _ => None,
        });
        if chain.count() > MAX_DEPTH {
            return Some(Err(ParserError::RecursionLimitExceeded));
        }
        Some(
            parser
                .parse_subexpr(precedence)
                .map(|right| Expr::BinaryOp {
                    left: Box::new(left.clone()),
                    op: BinaryOperator::Custom(name.to_owned()),
                    right: Box::new(right),
                }),
        )
    }
}

/// `word` is the next token. Nearly any keyword can name a column or a function. `None` leaves it to the crate.
fn after_word(parser: &mut Parser, word: &Word) -> Option<Parsed> {
    use Keyword as K;
    let [_, second, third] = parser.peek_tokens_ref().map(|next| &next.token);
    let is_call = *second == Token::LParen;
    let has_arguments_of_its_own_form = matches!(
        word.keyword,
        K::CAST
            | K::TRY_CAST
            | K::EXTRACT
            | K::POSITION
            | K::SUBSTR
            | K::SUBSTRING
            | K::OVERLAY
            | K::TRIM
    );
    let is_operator = matches!(word.keyword, K::IN | K::IS | K::LIKE | K::BETWEEN) && !is_call;
    if is_operator || matches!(word.keyword, K::AND | K::OR | K::WHERE | K::SELECT) {
        return Some(parser.expected_ref("an expression", parser.peek_token_ref()));
    }
    match word.keyword {
        K::NULL | K::TRUE | K::FALSE => return None,
        _ if *second == Token::Arrow || (is_call && has_arguments_of_its_own_form) => return None,
        K::EXISTS if is_call && is_one_of(third, &[K::SELECT, K::WITH, K::FROM, K::VALUES]) => {
            return None;
        }
        K::CASE if can_start_value(second) => return None,
        K::NOT => return Some(unary(parser, UnaryOperator::Not, Precedence::UnaryNot)),
        K::INTERVAL if amount_ahead(parser, 1).is_some() => return Some(Ok(interval(parser))),
        _ => {}
    }
    let data_type =
        matches!(second, Token::SingleQuotedString(_)).then(|| DataType::named(&word.value));
    let is_typed_text = data_type.is_some_and(|named| named.has_date() || named == DataType::Time);
    let name = word.to_ident(parser.next_token().span);
    Some(if is_call {
        parser.parse_function(ObjectName::from(vec![name]))
    } else if is_typed_text {
        parser.parse_value().map(|text| Expr::Prefixed {
            prefix: name,
            value: Box::new(Expr::Value(text)),
        })
    } else {
        Ok(Expr::Identifier(name))
    })
}

fn is_one_of(token: &Token, keywords: &[Keyword]) -> bool {
    matches!(token, Token::Word(word) if keywords.contains(&word.keyword))
}

fn can_start_value(token: &Token) -> bool {
    use Keyword::{AND, BETWEEN, IN, IS, LIKE, OR};
    match token {
        Token::Word(_) => !is_one_of(token, &[AND, BETWEEN, IN, IS, LIKE, OR]),
        Token::Number(..) | Token::SingleQuotedString(_) | Token::LParen | Token::Minus => true,
        _ => false,
    }
}

fn unary(parser: &mut Parser, op: UnaryOperator, precedence: Precedence) -> Parsed {
    parser.advance_token();
    let expr = Box::new(parser.parse_subexpr(SparkDialect.prec_value(precedence))?);
    Ok(Expr::UnaryOp { op, expr })
}

/// Gives `interval` before a tuple of strings, which are the arguments that [`crate::spark::sql::Expression::Call`] has for it.
fn interval(parser: &mut Parser) -> Expr {
    let span = parser.next_token().span;
    let mut words = vec![];
    while let Some((amount, mut length)) = amount_ahead(parser, 0) {
        let mut unit = unit_ahead(parser, length);
        // In `INTERVAL 1 DAY - 2`, the 2 is no part of it.
        if unit.is_none() && !words.is_empty() {
            break;
        }
        if let Some(unit) = &mut unit {
            length += 1;
            if is_one_of(&parser.peek_nth_token_ref(length).token, &[Keyword::TO])
                && let Some(last) = unit_ahead(parser, length + 1)
            {
                *unit = format!("{unit} to {last}");
                length += 2;
            }
        }
        for _ in 0..length {
            parser.advance_token();
        }
        words.push(amount);
        let Some(unit) = unit else { break };
        words.push(unit);
    }
    let strings = words.into_iter().map(Value::SingleQuotedString);
    Expr::Prefixed {
        prefix: Ident::with_span(span, "interval"),
        value: Box::new(Expr::Tuple(strings.map(Expr::value).collect())),
    }
}

/// A number or a string with any sign, so many tokens ahead; and how many tokens it takes.
fn amount_ahead(parser: &Parser, ahead: usize) -> Option<(String, usize)> {
    let first = &parser.peek_nth_token_ref(ahead).token;
    let signs = usize::from(matches!(first, Token::Minus | Token::Plus));
    let (Token::Number(amount, _) | Token::SingleQuotedString(amount)) =
        &parser.peek_nth_token_ref(ahead + signs).token
    else {
        return None;
    };
    let amount = match amount.strip_prefix('-') {
        _ if *first != Token::Minus => amount.clone(),
        Some(magnitude) => magnitude.to_owned(),
        None => format!("-{}", amount.trim_start_matches('+')),
    };
    Some((amount, signs + 1))
}

/// In lower case and the singular.
fn unit_ahead(parser: &Parser, ahead: usize) -> Option<String> {
    let Token::Word(word) = &parser.peek_nth_token_ref(ahead).token else {
        return None;
    };
    let name = word.value.to_lowercase();
    let singular = name.strip_suffix('s').unwrap_or(&name);
    INTERVAL_UNITS
        .contains(&singular)
        .then(|| singular.to_owned())
}
