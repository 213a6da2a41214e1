//! Turns `sqlparser`'s tree into an [`Expression`]. Mirrors `AstBuilder`.

use std::ops::ControlFlow;

use sqlparser::ast::{
    self, AccessExpr, BinaryOperator, CaseWhen, CastKind, Expr, FunctionArg, FunctionArgExpr,
    FunctionArguments, Ident, InTarget, Query, Spanned, Subscript, TrimWhereField, UnaryOperator,
};

use super::errors::{MAX_DEPTH, error_at, too_deep};
use crate::spark::sql::error::ClauseError;
use crate::spark::sql::expression::{ColumnName, Comparison, Expression};
use crate::spark::sql::value::{DataType, Value};

/// `BETWEEN`, `CASE x` and `LIKE ANY` repeat their subject, so that each level of them could double the clause.
const MAX_PARTS: usize = 1_000_000;
/// Keywords that stand for a function, with no parentheses.
const BARE_FUNCTIONS: [&str; 3] = ["current_date", "current_timestamp", "current_user"];

type Translated = Result<Expression, ClauseError>;

pub fn translate(tree: &Expr) -> Translated {
    Translator::default().expression(tree)
}

#[derive(Default)]
struct Translator {
    depth: usize,
    parts: usize,
    /// Those of the lambda functions around the part in hand. They hide columns of the same name.
    parameters: Vec<String>,
}

impl Translator {
    fn expression(&mut self, tree: &Expr) -> Translated {
        self.parts += 1;
        if self.parts > MAX_PARTS {
            let message = "written out, it has more than 1,000,000 parts, which is the limit";
            return Err(ClauseError::new(message));
        }
        if self.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        self.depth += 1;
        let translated = self.condition(tree);
        self.depth -= 1;
        translated
    }

    fn boxed(&mut self, tree: &Expr) -> Result<Box<Expression>, ClauseError> {
        self.expression(tree).map(Box::new)
    }

    fn each<'a>(
        &mut self,
        trees: impl IntoIterator<Item = &'a Expr>,
    ) -> Result<Vec<Expression>, ClauseError> {
        let trees = trees.into_iter();
        trees.map(|tree| self.expression(tree)).collect()
    }

    fn call<'a>(&mut self, name: &str, trees: impl IntoIterator<Item = &'a Expr>) -> Translated {
        Ok(Expression::Call(name.to_owned(), self.each(trees)?))
    }

    fn opaque<'a>(&mut self, what: &str, trees: impl IntoIterator<Item = &'a Expr>) -> Translated {
        Ok(Expression::Opaque {
            what: what.to_owned(),
            parts: self.each(trees)?,
        })
    }

    fn compare(&mut self, left: &Expr, comparison: Comparison, right: &Expr) -> Translated {
        let left = self.boxed(left)?;
        Ok(Expression::Compare(left, comparison, self.boxed(right)?))
    }

    fn same_as(&mut self, left: &Expr, right: &Expr) -> Translated {
        Ok(Expression::SameAs(self.boxed(left)?, self.boxed(right)?))
    }

    fn condition(&mut self, tree: &Expr) -> Translated {
        let boolean = |is_true| Expr::value(ast::Value::Boolean(is_true));
        let test = match tree {
            Expr::IsNull(subject)
            | Expr::IsNotNull(subject)
            | Expr::IsUnknown(subject)
            | Expr::IsNotUnknown(subject) => Expression::IsNull(self.boxed(subject)?),
            Expr::IsTrue(subject) | Expr::IsNotTrue(subject) => {
                self.same_as(subject, &boolean(true))?
            }
            Expr::IsFalse(subject) | Expr::IsNotFalse(subject) => {
                self.same_as(subject, &boolean(false))?
            }
            Expr::IsDistinctFrom(left, right) | Expr::IsNotDistinctFrom(left, right) => {
                self.same_as(left, right)?
            }
            Expr::In { expr, target, .. } => match target {
                InTarget::List(list) => Expression::In(self.boxed(expr)?, self.each(list)?),
                InTarget::Subquery(query) => {
                    Expression::In(self.boxed(expr)?, vec![subquery(query, true)])
                }
                _ => return Err(not_spark(tree)),
            },
            Expr::Between {
                expr, low, high, ..
            } => Expression::And(vec![
                self.compare(expr, Comparison::GreaterOrEqual, low)?,
                self.compare(expr, Comparison::LessOrEqual, high)?,
            ]),
            Expr::Like { .. } | Expr::ILike { .. } => return self.likeness(tree),
            Expr::RLike { expr, pattern, .. } => self.call("rlike", [&**expr, pattern])?,
            Expr::Exists {
                subquery: query, ..
            } => subquery(query, true),
            _ => return self.value(tree),
        };
        Ok(negated_if(is_negated(tree), test))
    }

    fn value(&mut self, tree: &Expr) -> Translated {
        match tree {
            Expr::Nested(inner) | Expr::Named { expr: inner, .. } => self.expression(inner),
            Expr::Value(value) => literal(value),
            Expr::Identifier(name) => Ok(self.name(std::slice::from_ref(name))),
            Expr::CompoundIdentifier(names) => Ok(self.name(names)),
            Expr::CompoundFieldAccess { root, access_chain } => self.access(root, access_chain),
            Expr::BinaryOp { left, op, right } => self.binary(tree, left, op, right),
            Expr::UnaryOp { op, expr } => self.unary(tree, *op, expr),
            Expr::Function(function) => self.function(function),
            Expr::Tuple(fields) => self.call("struct", fields),
            Expr::Prefixed { prefix, value } => match &**value {
                Expr::Tuple(words) => self.call("interval", words),
                text => {
                    let text = text_of(text).ok_or_else(|| not_spark(tree))?;
                    let data_type = DataType::named(&prefix.value);
                    Ok(Expression::TypedText(text.to_owned(), data_type))
                }
            },
            Expr::Cast {
                kind,
                expr,
                data_type,
                ..
            } => {
                let cast = cast(self.expression(expr)?, data_type);
                Ok(match kind {
                    CastKind::TryCast => Expression::Call("try_cast".to_owned(), vec![cast]),
                    _ => cast,
                })
            }
            Expr::Case {
                operand,
                conditions,
                else_result,
                ..
            } => self.case(operand.as_deref(), conditions, else_result.as_deref()),
            Expr::Lambda(lambda) => {
                let outer = self.parameters.len();
                let own = lambda.params.iter();
                self.parameters
                    .extend(own.map(|parameter| parameter.name.value.clone()));
                let translated = self.opaque("a lambda function", [&*lambda.body]);
                self.parameters.truncate(outer);
                translated
            }
            Expr::Subquery(query) => Ok(subquery(query, false)),
            Expr::Collate { expr, .. } => self.opaque("COLLATE", [&**expr]),
            Expr::JsonAccess { value, .. } => self.opaque("a path in a variant", [&**value]),
            _ => self.call_with_keywords(tree),
        }
    }

    /// Such as `trim(LEADING '0' FROM id)`.
    fn call_with_keywords(&mut self, tree: &Expr) -> Translated {
        match tree {
            Expr::Extract { field, expr, .. } => {
                let field = field.to_string().to_lowercase();
                let field = Expression::string(field.trim_matches(['\'', '`']));
                let arguments = vec![field, self.expression(expr)?];
                Ok(Expression::Call("extract".to_owned(), arguments))
            }
            Expr::Position { expr, r#in } => self.call("position", [&**expr, r#in]),
            Expr::Substring {
                expr,
                substring_from,
                substring_for,
                ..
            } => {
                let arguments = [Some(expr), substring_from.as_ref(), substring_for.as_ref()];
                self.call(
                    "substring",
                    arguments.into_iter().flatten().map(Box::as_ref),
                )
            }
            Expr::Overlay {
                expr,
                overlay_what,
                overlay_from,
                overlay_for,
            } => {
                let required = [&**expr, overlay_what, overlay_from].into_iter();
                self.call("overlay", required.chain(overlay_for.as_deref()))
            }
            Expr::Trim {
                trim_where,
                trim_what,
                expr,
                trim_characters,
            } => {
                let name = match trim_where {
                    Some(TrimWhereField::Leading) => "ltrim",
                    Some(TrimWhereField::Trailing) => "rtrim",
                    Some(TrimWhereField::Both) | None => "trim",
                };
                let first = trim_what.as_deref().into_iter().chain([&**expr]);
                self.call(name, first.chain(trim_characters.iter().flatten()))
            }
            _ => Err(not_spark(tree)),
        }
    }

    fn name(&self, names: &[Ident]) -> Expression {
        let is_first = |name: &str| name.eq_ignore_ascii_case(&names[0].value);
        if self.parameters.iter().any(|name| is_first(name)) {
            return Expression::opaque("a lambda function");
        }
        if let [only] = names
            && only.quote_style.is_none()
            && let Some(function) = BARE_FUNCTIONS.into_iter().find(|name| is_first(name))
        {
            return Expression::Call(function.to_owned(), vec![]);
        }
        let parts = names.iter().map(|name| name.value.clone());
        Expression::Column(ColumnName::new(parts.collect()))
    }

    /// `a.b[0].c`. A field of anything but a column is the same as a subscript.
    fn access(&mut self, root: &Expr, chain: &[AccessExpr]) -> Translated {
        if self.depth + chain.len() > MAX_DEPTH {
            return Err(too_deep());
        }
        let mut value = self.expression(root)?;
        for step in chain {
            let subscript = match (step, &value) {
                (AccessExpr::Dot(Expr::Identifier(field)), Expression::Column(column)) => {
                    value = Expression::Column(column.with_field(&field.value));
                    continue;
                }
                (AccessExpr::Dot(Expr::Identifier(field)), _) => Expression::string(&field.value),
                (AccessExpr::Subscript(Subscript::Index { index }), _) => self.expression(index)?,
                _ => return Err(not_spark(root)),
            };
            value = Expression::Call("[]".to_owned(), vec![value, subscript]);
        }
        Ok(value)
    }

    fn binary(
        &mut self,
        tree: &Expr,
        left: &Expr,
        op: &BinaryOperator,
        right: &Expr,
    ) -> Translated {
        use BinaryOperator as Op;
        let comparison = match op {
            Op::And => return self.each(chained(tree, op)).map(Expression::And),
            Op::Or => return self.each(chained(tree, op)).map(Expression::Or),
            Op::Spaceship => return self.same_as(left, right),
            Op::Eq => Comparison::Equal,
            Op::NotEq => Comparison::NotEqual,
            Op::Lt => Comparison::Less,
            Op::LtEq => Comparison::LessOrEqual,
            Op::Gt => Comparison::Greater,
            Op::GtEq => Comparison::GreaterOrEqual,
            Op::PGBitwiseShiftLeft => return self.call("shiftleft", [left, right]),
            Op::PGBitwiseShiftRight => return self.call("shiftright", [left, right]),
            Op::Plus
            | Op::Minus
            | Op::Multiply
            | Op::Divide
            | Op::Modulo
            | Op::StringConcat
            | Op::BitwiseAnd
            | Op::BitwiseOr
            | Op::BitwiseXor
            | Op::Custom(_) => return self.call(&op.to_string(), [left, right]),
            _ => {
                let message = format!("Spark SQL has no operator {op}");
                return Err(error_at(left.span().end, message));
            }
        };
        self.compare(left, comparison, right)
    }

    fn unary(&mut self, tree: &Expr, op: UnaryOperator, operand: &Expr) -> Translated {
        match (op, operand) {
            (UnaryOperator::Not | UnaryOperator::BangNot, _) => {
                Ok(Expression::Not(self.boxed(operand)?))
            }
            // The sign is part of the number, so that -2147483648 is an INT.
            (UnaryOperator::Minus, Expr::Value(value))
                if matches!(value.value, ast::Value::Number(..)) =>
            {
                let number = Expression::number(&format!("-{value}"));
                number.map_err(|why| error_at(value.span.start, why))
            }
            (UnaryOperator::Minus, _) => self.call("negative", [operand]),
            (UnaryOperator::Plus, Expr::Value(value))
                if matches!(value.value, ast::Value::Number(..)) =>
            {
                literal(value)
            }
            (UnaryOperator::Plus, _) => self.call("positive", [operand]),
            (UnaryOperator::BitwiseNot, _) => self.call("~", [operand]),
            _ => Err(not_spark(tree)),
        }
    }

    fn case(
        &mut self,
        operand: Option<&Expr>,
        branches: &[CaseWhen],
        otherwise: Option<&Expr>,
    ) -> Translated {
        let mut arguments = vec![];
        for branch in branches {
            arguments.push(match operand {
                Some(operand) => self.compare(operand, Comparison::Equal, &branch.condition)?,
                None => self.expression(&branch.condition)?,
            });
            arguments.push(self.expression(&branch.result)?);
        }
        let null = Expr::value(ast::Value::Null);
        arguments.push(self.expression(otherwise.unwrap_or(&null))?);
        Ok(Expression::Call("when".to_owned(), arguments))
    }

    /// `LIKE` and `ILIKE`, also with `ANY`, `SOME`, `ALL` or `ESCAPE`. A `NOT` applies to each pattern.
    fn likeness(&mut self, tree: &Expr) -> Translated {
        let (Expr::Like {
            negated,
            any,
            expr,
            pattern,
            escape_char,
        }
        | Expr::ILike {
            negated,
            any,
            expr,
            pattern,
            escape_char,
        }) = tree
        else {
            return Err(not_spark(tree));
        };
        let (patterns, needs_all) = match &**pattern {
            Expr::Tuple(list) if *any => (self.each(list)?, false),
            _ => match self.expression(pattern)? {
                Expression::Call(name, list) if name == "all" || name == "some" => {
                    (list, name == "all")
                }
                only => (vec![only], false),
            },
        };
        let mut tests = vec![];
        for mut pattern in patterns {
            if let Some(escape) = escape_char {
                pattern = with_backslashes(pattern, escape)?;
            }
            let ignores_case = matches!(tree, Expr::ILike { .. });
            let test = like(self.expression(expr)?, pattern, ignores_case);
            tests.push(negated_if(*negated, test));
        }
        match tests.len() {
            0 => Err(error_at(pattern.span().start, "expected a pattern")),
            1 => Ok(tests.remove(0)),
            _ if needs_all => Ok(Expression::And(tests)),
            _ => Ok(Expression::Or(tests)),
        }
    }

    fn function(&mut self, function: &ast::Function) -> Translated {
        let name = function.name.to_string().replace('`', "").to_lowercase();
        let given = match &function.args {
            FunctionArguments::List(list) => &list.args[..],
            FunctionArguments::None | FunctionArguments::Subquery(_) => &[],
        };
        let mut arguments = vec![];
        for argument in given {
            arguments.push(match argument {
                FunctionArg::Unnamed(FunctionArgExpr::Expr(value)) => self.expression(value)?,
                FunctionArg::Named {
                    arg: FunctionArgExpr::Expr(value),
                    ..
                } => self.opaque("a named argument", [value])?,
                _ => Expression::opaque("* as an argument"),
            });
        }
        if function.over.is_some() {
            let message = "Spark allows no window function in a where clause";
            return Err(error_at(function.name.span().start, message));
        }
        Ok(call(name, arguments))
    }
}

fn is_negated(test: &Expr) -> bool {
    match test {
        Expr::In { negated, .. }
        | Expr::Between { negated, .. }
        | Expr::RLike { negated, .. }
        | Expr::Exists { negated, .. } => *negated,
        _ => matches!(
            test,
            Expr::IsNotNull(_)
                | Expr::IsNotUnknown(_)
                | Expr::IsNotTrue(_)
                | Expr::IsNotFalse(_)
                | Expr::IsDistinctFrom(..)
        ),
    }
}

fn negated_if(is_negated: bool, test: Expression) -> Expression {
    if is_negated { test.negated() } else { test }
}

/// The operands of `a OR b OR c`, found with no recursion.
fn chained<'a>(mut tree: &'a Expr, operator: &BinaryOperator) -> Vec<&'a Expr> {
    let mut operands = vec![];
    while let Expr::BinaryOp { left, op, right } = tree
        && op == operator
    {
        operands.push(&**right);
        tree = left;
    }
    operands.push(tree);
    operands.reverse();
    operands
}

fn literal(value: &ast::ValueWithSpan) -> Translated {
    let wrong = |why| error_at(value.span.start, why);
    match &value.value {
        ast::Value::Number(digits, _) => Expression::number(digits).map_err(wrong),
        ast::Value::SingleQuotedString(text) => Ok(Expression::string(text)),
        ast::Value::Boolean(is_true) => Ok(Expression::boolean(*is_true)),
        ast::Value::Null => Ok(Expression::Literal(Value::Null, DataType::Null)),
        ast::Value::HexStringLiteral(_) => Ok(Expression::opaque("a binary value")),
        ast::Value::Placeholder(_) => Err(wrong(
            "this stands for a value that the job fills in; write that value".to_owned(),
        )),
        other => Err(wrong(format!("Spark SQL has no value such as {other}"))),
    }
}

fn text_of(tree: &Expr) -> Option<&str> {
    match tree {
        Expr::Value(value) => match &value.value {
            ast::Value::SingleQuotedString(text) => Some(text),
            _ => None,
        },
        _ => None,
    }
}

fn cast(value: Expression, data_type: &ast::DataType) -> Expression {
    let written = data_type.to_string().to_lowercase();
    let unclosed = written.strip_suffix(')');
    let (name, sizes) = unclosed
        .and_then(|rest| rest.split_once('('))
        .unwrap_or((&written, ""));
    let sizes = sizes.split(',');
    let sizes = sizes.filter_map(|size| Expression::number(size.trim()).ok());
    Expression::cast(value, name, sizes.collect())
}

fn like(subject: Expression, pattern: Expression, ignores_case: bool) -> Expression {
    let operand = |text| {
        Box::new(if ignores_case {
            Expression::Call("lower".to_owned(), vec![text])
        } else {
            text
        })
    };
    Expression::Like(operand(subject), operand(pattern))
}

/// The same pattern, with a backslash for its escape character.
fn with_backslashes(pattern: Expression, escape: &Expr) -> Translated {
    let Some(escape) = text_of(escape).and_then(|text| text.parse::<char>().ok()) else {
        let message = "ESCAPE takes a string of one character";
        return Err(error_at(escape.span().start, message));
    };
    let Some(text) = pattern.as_text() else {
        return Ok(Expression::Opaque {
            what: "ESCAPE after a pattern that is not a plain string".to_owned(),
            parts: vec![pattern],
        });
    };
    let mut rewritten = String::new();
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let is_escaped = character == escape && characters.next_if_eq(&escape).is_some();
        match character {
            '%' | '_' | '\\' if is_escaped => rewritten.extend(['\\', character]),
            _ if is_escaped => rewritten.push(character),
            _ if character == escape => rewritten.push('\\'),
            '\\' => rewritten.push_str(r"\\"),
            _ => rewritten.push(character),
        }
    }
    Ok(Expression::string(rewritten))
}

/// Some functions are other spellings of an operator, and some take a keyword for their first argument.
fn call(name: String, mut arguments: Vec<Expression>) -> Expression {
    let is_null = |subject: &Expression| Expression::IsNull(Box::new(subject.clone()));
    match (name.as_str(), &arguments[..]) {
        ("isnull", [only]) => is_null(only),
        ("isnotnull", [only]) => is_null(only).negated(),
        ("like" | "ilike", [subject, pattern]) => {
            like(subject.clone(), pattern.clone(), name == "ilike")
        }
        ("equal_null", [left, right]) => {
            Expression::SameAs(Box::new(left.clone()), Box::new(right.clone()))
        }
        ("decimal", [only]) => Expression::cast(only.clone(), "decimal", vec![]),
        ("identifier", [Expression::Literal(Value::String(text), _)]) if !text.contains('`') => {
            Expression::Column(ColumnName::new(text.split('.').map(String::from).collect()))
        }
        (_, [Expression::Column(unit), _, _]) => {
            let name = match name.as_str() {
                "timestampadd" | "dateadd" | "date_add" => "timestampadd",
                "timestampdiff" | "datediff" | "date_diff" | "timediff" => "timestampdiff",
                _ => return Expression::Call(name, arguments),
            };
            arguments[0] = Expression::string(unit.dotted.to_lowercase());
            Expression::Call(name.to_owned(), arguments)
        }
        _ => Expression::Call(name, arguments),
    }
}

fn subquery(query: &Query, is_join: bool) -> Expression {
    let mut equated = vec![];
    let _ = ast::visit_expressions(query, |tree| {
        let translator = Translator::default();
        let column = |side: &Expr| match side {
            Expr::Identifier(name) => Some(translator.name(std::slice::from_ref(name))),
            Expr::CompoundIdentifier(names) => Some(translator.name(names)),
            _ => None,
        };
        if let Expr::BinaryOp { left, op, right } = tree
            && *op == BinaryOperator::Eq
            && let (Some(Expression::Column(left)), Some(Expression::Column(right))) =
                (column(left), column(right))
        {
            equated.extend([left, right]);
        }
        ControlFlow::<()>::Continue(())
    });
    Expression::Subquery { is_join, equated }
}

fn not_spark(tree: &Expr) -> ClauseError {
    error_at(tree.span().start, "Spark SQL has no such form")
}
