//! Gives a value in a clause its type, adds the casts that Spark's analyser adds, and works out what is constant.

use super::term::Term;
use crate::spark::sql::cast::{SqlRules, check_cast, parse_constant, special_time};
use crate::spark::sql::column::Column;
use crate::spark::sql::error::FilterError;
use crate::spark::sql::expression::Expression;
use crate::spark::sql::value::{DataType, DecimalSize, Value};

#[derive(Clone)]
pub struct Typed {
    pub term: Term,
    pub data_type: DataType,
    pub detail: Detail,
}

/// What Spark's type says, and a [`DataType`] does not.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Detail {
    #[default]
    None,
    /// Of a decimal. An integer that is written out has one too, for where it meets a decimal.
    Size(DecimalSize),
    /// It is an `INTERVAL` as it was written.
    Literal,
    /// It is an array of these.
    Elements(DataType),
}

impl Typed {
    pub fn new(term: Term, data_type: DataType) -> Self {
        Self {
            term,
            data_type,
            detail: Detail::None,
        }
    }

    pub fn constant(value: Value, data_type: DataType) -> Self {
        Self::new(Term::Constant(value), data_type)
    }

    pub fn constant_text(&self) -> Option<&str> {
        match &self.term {
            Term::Constant(Value::String(text)) => Some(text),
            _ => None,
        }
    }

    pub fn type_name(&self) -> &'static str {
        match self.detail {
            Detail::Elements(_) => "ARRAY",
            _ => self.data_type.name(),
        }
    }
}

pub type Typing<T = Typed> = Result<T, FilterError>;

pub struct Typer<'a> {
    pub columns: &'a [Column],
    pub rules: &'a SqlRules,
}

impl Typer<'_> {
    pub fn index_of(&self, name: &str) -> Option<usize> {
        let mut columns = self.columns.iter();
        columns.position(|column| column.is_named(name, self.rules))
    }

    /// A constant in it that fails is an error here, as it is when Spark folds constants.
    pub fn term(&self, expression: &Expression) -> Typing {
        let mut typed = self.typed(expression)?;
        typed.term = unless_failing(typed.term)?;
        Ok(typed)
    }

    /// [`Self::widened`], where a constant that fails is an error.
    pub fn widen(&self, typed: Typed, to: DataType) -> Typing<Term> {
        unless_failing(self.widened(typed, to)?.term)
    }

    fn typed(&self, expression: &Expression) -> Typing {
        let call = |name: &str, arguments: &[&Expression]| self.call(name, arguments.to_vec());
        match expression {
            Expression::Column(name) => {
                let index = self.index_of(&name.dotted).ok_or_else(|| {
                    FilterError::Unsupported(format!("the column {}", name.dotted))
                })?;
                let data_type = self.columns[index].data_type;
                Ok(Typed::new(Term::Column(index), data_type))
            }
            Expression::Literal(value, data_type) => Ok(literal(value, *data_type)),
            Expression::TypedText(text, data_type) => {
                let value = parse_constant(text, *data_type, self.rules).ok_or_else(|| {
                    FilterError::SparkFails(format!("'{text}' is not a {}", data_type.name()))
                })?;
                Ok(Typed::constant(value, *data_type))
            }
            Expression::Cast(inner, to) => self.cast(self.typed(inner)?, *to),
            Expression::Call(name, arguments) => match (&**name, &arguments[..]) {
                ("try_cast", [cast]) => self.try_cast(cast),
                _ => self.call(name, arguments),
            },
            Expression::Not(inner) => call("not", &[inner]),
            Expression::And(parts) => self.call("and", parts),
            Expression::Or(parts) => self.call("or", parts),
            Expression::Compare(left, comparison, right) => {
                call(comparison.symbol(), &[left, right])
            }
            Expression::SameAs(left, right) => call("<=>", &[left, right]),
            Expression::In(subject, list) if is_tuple(subject) => self.among_tuples(subject, list),
            Expression::In(subject, list) => {
                self.call("in", std::iter::once(&**subject).chain(list))
            }
            Expression::IsNull(inner) => call("isnull", &[inner]),
            Expression::Like(subject, pattern) => call("like", &[subject, pattern]),
            Expression::Opaque { what, .. } => Err(FilterError::Unsupported(what.clone())),
            Expression::Subquery { .. } => Err(FilterError::Unsupported("a subquery".to_owned())),
        }
    }

    fn call<'e>(&self, name: &str, arguments: impl IntoIterator<Item = &'e Expression>) -> Typing {
        super::check_name(name, self.rules)?;
        let arguments = arguments.into_iter().map(|argument| self.typed(argument));
        self.apply(name, arguments.collect::<Typing<_>>()?)
    }

    /// The function of this name that takes such arguments.
    pub fn apply(&self, name: &str, arguments: Vec<Typed>) -> Typing {
        super::resolve(name, arguments, self)
    }

    /// The parser leaves the plain cast inside.
    fn try_cast(&self, cast: &Expression) -> Typing {
        match cast {
            Expression::Cast(inner, to) => {
                let target = Typed::constant(Value::Null, *to);
                self.apply("try_cast", vec![self.typed(inner)?, target])
            }
            Expression::Call(name, arguments) if name == "cast to decimal" => {
                self.call("try_cast to decimal", arguments)
            }
            other => self.typed(other),
        }
    }

    /// `(a, b) IN ((1, 2), (3, 4))`. Spark casts no field of a tuple, and in one a null equals a null.
    pub fn among_tuples(&self, subject: &Expression, list: &[Expression]) -> Typing {
        let own = self.fields(subject)?;
        let types = |fields: &[Typed]| fields.iter().map(Typed::type_name).collect::<Vec<_>>();
        let mut arguments = vec![Typed::constant(
            Value::integer(own.len() as i64),
            DataType::INT,
        )];
        arguments.extend_from_slice(&own);
        for member in list {
            let fields = self.fields(member)?;
            let has_decimal = fields.iter().any(|one| one.data_type == DataType::Decimal);
            let are_alike = types(&own) == types(&fields);
            // Where the fields have the same names, which are `col1` and so on, Spark looks for a common type.
            if has_decimal || (!are_alike && !has_named_field(subject)) {
                let what = "tuples whose fields differ in type (cast them, or write AND and OR)";
                return Err(FilterError::Unsupported(what.to_owned()));
            }
            if !are_alike {
                return Err(FilterError::SparkFails(format!(
                    "it compares the tuple ({}) with ({}), and Spark casts no field of a tuple",
                    types(&own).join(", "),
                    types(&fields).join(", ")
                )));
            }
            arguments.extend(fields);
        }
        self.apply("in tuples", arguments)
    }

    fn fields(&self, tuple: &Expression) -> Typing<Vec<Typed>> {
        let fields = fields_of(tuple).ok_or_else(|| {
            FilterError::Unsupported("a tuple beside a single value in an IN".to_owned())
        })?;
        fields.iter().map(|field| self.typed(field)).collect()
    }

    /// A cast to a type that loses nothing. Between kinds of exact numbers, and from float to double, none is needed.
    pub fn widened(&self, typed: Typed, to: DataType) -> Typing {
        match (typed.data_type, to) {
            (from, _) if from.is_exact_number() && to.is_exact_number() => Ok(typed),
            (DataType::Float, DataType::Double) => Ok(Typed::new(typed.term, to)),
            _ => self.cast(typed, to),
        }
    }

    pub fn cast(&self, typed: Typed, to: DataType) -> Typing {
        let from = typed.data_type;
        if from == to {
            return Ok(Typed::new(typed.term, to));
        }
        check_cast(from, to, self.rules)?;
        let text = typed.constant_text();
        if let Some(value) = text.and_then(|text| special_time(text, to, self.rules)) {
            return Ok(Typed::constant(value, to));
        }
        let inner = Box::new(typed.term);
        Ok(Typed::new(self.folded(Term::Cast { inner, from, to }), to))
    }

    /// Mirrors `ConstantFolding`.
    pub fn folded(&self, term: Term) -> Term {
        if !term.is_constant() {
            return term;
        }
        let value = term.evaluate(&[], self.rules);
        value.map_or_else(Term::Failing, Term::Constant)
    }
}

fn unless_failing(term: Term) -> Typing<Term> {
    match term {
        Term::Failing(error) => Err(error),
        term => Ok(term),
    }
}

fn literal(value: &Value, data_type: DataType) -> Typed {
    let mut typed = Typed::constant(value.clone(), data_type);
    if let Value::Exact(number) = value
        && data_type != (DataType::Integer { bits: 8 })
    {
        typed.detail = Detail::Size(number.size());
    }
    typed
}

fn fields_of(expression: &Expression) -> Option<&[Expression]> {
    match expression {
        Expression::Call(name, fields) if name == "struct" && !fields.is_empty() => Some(fields),
        _ => None,
    }
}

pub fn is_tuple(expression: &Expression) -> bool {
    fields_of(expression).is_some()
}

fn has_named_field(tuple: &Expression) -> bool {
    let mut fields = fields_of(tuple).unwrap_or_default().iter();
    fields.any(|field| matches!(field, Expression::Column(_)))
}
