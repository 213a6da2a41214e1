//! Reads a clause by the part of Spark's `SqlBaseParser` that starts at `booleanExpression`.
//!
//! Each method reads one level of precedence, from `OR` down to a single value. Only `Clause::parse` calls it, and no
//! other file knows of tokens or of the grammar.

use super::expression::{ColumnName, Comparison, Expression};
use super::tokens::{self, Token};
use super::value::{DataType, Value};

/// Keeps a hostile clause from exhausting the stack, here and wherever the tree is walked.
const MAX_DEPTH: usize = 100;
/// Keywords that stand for a function, with no parentheses.
const BARE_FUNCTIONS: [&str; 3] = ["current_date", "current_timestamp", "current_user"];
const UNREAD_KEYWORDS: [&str; 5] = ["case", "select", "exists", "interval", "extract"];
const RESERVED: [&str; 8] = ["and", "or", "not", "in", "is", "like", "between", "where"];

type Parsed = Result<Expression, String>;

pub fn parse(clause: &str) -> Parsed {
    let mut unread = tokens::split(clause)?;
    unread.reverse();
    let mut parser = Parser {
        unread,
        depth: 0,
        betweens: 0,
    };
    let expression = parser.any_of()?;
    if parser.unread.is_empty() {
        Ok(expression)
    } else {
        Err(parser.expected("AND, OR or the end"))
    }
}

struct Parser {
    /// The next one is last.
    unread: Vec<Token>,
    depth: usize,
    /// How many `BETWEEN`s have been read.
    betweens: usize,
}

impl Parser {
    /// Takes the next token if it is this keyword or symbol.
    fn take(&mut self, wanted: &str) -> bool {
        self.unread.pop_if(|token| token.is(wanted)).is_some()
    }

    fn take_any(&mut self, wanted: &[&'static str]) -> Option<&'static str> {
        let next = self.unread.last()?;
        let found = *wanted.iter().find(|one| next.is(one))?;
        self.unread.pop();
        Some(found)
    }

    fn require(&mut self, wanted: &str) -> Result<(), String> {
        if self.take(wanted) {
            Ok(())
        } else {
            Err(self.expected(wanted))
        }
    }

    fn expected(&self, what: &str) -> String {
        match self.unread.last() {
            Some(token) => format!("expected {what}, and found {}", token.describe()),
            None => format!("expected {what}, and the clause ends"),
        }
    }

    fn go_deeper(&mut self) -> Result<(), String> {
        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err(format!(
                "it nests more than {MAX_DEPTH} levels deep, which is the limit"
            ));
        }
        Ok(())
    }

    fn any_of(&mut self) -> Parsed {
        let mut parts = vec![self.all_of()?];
        while self.take("OR") {
            parts.push(self.all_of()?);
        }
        Ok(joined(parts, Expression::Or))
    }

    fn all_of(&mut self) -> Parsed {
        let mut parts = vec![self.negation()?];
        while self.take("AND") {
            parts.push(self.negation()?);
        }
        Ok(joined(parts, Expression::And))
    }

    fn negation(&mut self) -> Parsed {
        let depth = self.depth;
        self.go_deeper()?;
        let expression = if self.take_any(&["NOT", "!"]).is_some() {
            not(self.negation()?)
        } else {
            self.condition()?
        };
        self.depth = depth;
        Ok(expression)
    }

    fn condition(&mut self) -> Parsed {
        let earlier_betweens = self.betweens;
        let subject = self.comparison()?;
        let is_test = self.take("IS");
        let is_negated = self.take("NOT");
        let condition = if is_test {
            self.after_is(subject)?
        } else if self.take("IN") {
            self.require("(")?;
            Expression::In(Box::new(subject), self.list()?)
        } else if self.take("BETWEEN") {
            // The subject is copied, so each such level would double the clause.
            if self.betweens > earlier_betweens {
                return Err("splitscope cannot evaluate a BETWEEN of a BETWEEN".to_owned());
            }
            self.betweens += 1;
            let low = self.sum()?;
            self.require("AND")?;
            let high = self.sum()?;
            Expression::And(vec![
                compare(subject.clone(), Comparison::GreaterOrEqual, low),
                compare(subject, Comparison::LessOrEqual, high),
            ])
        } else if self.take("LIKE") {
            Expression::Like(Box::new(subject), Box::new(self.sum()?))
        } else if self.take("ILIKE") {
            let lower = |text| Box::new(Expression::Call("lower".to_owned(), vec![text]));
            Expression::Like(lower(subject), lower(self.sum()?))
        } else if let Some(operator) = self.take_any(&["rlike", "regexp"]) {
            Expression::Call(operator.to_owned(), vec![subject, self.sum()?])
        } else if is_negated {
            return Err(self.expected("IN, BETWEEN or LIKE"));
        } else {
            subject
        };
        Ok(if is_negated {
            not(condition)
        } else {
            condition
        })
    }

    fn after_is(&mut self, subject: Expression) -> Parsed {
        let subject = Box::new(subject);
        if self.take_any(&["NULL", "UNKNOWN"]).is_some() {
            return Ok(Expression::IsNull(subject));
        }
        if let Some(word) = self.take_any(&["true", "false"]) {
            return Ok(Expression::SameAs(
                subject,
                Box::new(boolean(word == "true")),
            ));
        }
        if !self.take("DISTINCT") {
            return Err(self.expected("NULL, TRUE, FALSE or DISTINCT FROM"));
        }
        self.require("FROM")?;
        Ok(not(Expression::SameAs(subject, Box::new(self.sum()?))))
    }

    fn comparison(&mut self) -> Parsed {
        let left = self.sum()?;
        if self.take("<=>") {
            return Ok(Expression::SameAs(Box::new(left), Box::new(self.sum()?)));
        }
        let comparison = match self.take_any(&["=", "==", "<>", "!=", "<", "<=", ">", ">="]) {
            None => return Ok(left),
            Some("=" | "==") => Comparison::Equal,
            Some("<") => Comparison::Less,
            Some("<=") => Comparison::LessOrEqual,
            Some(">") => Comparison::Greater,
            Some(">=") => Comparison::GreaterOrEqual,
            Some(_) => Comparison::NotEqual,
        };
        Ok(compare(left, comparison, self.sum()?))
    }

    fn sum(&mut self) -> Parsed {
        self.chain(&["+", "-", "||"], Self::product)
    }

    fn product(&mut self) -> Parsed {
        self.chain(&["*", "/", "%", "div"], Self::signed)
    }

    /// Operands with these operators between them, joined from the left.
    fn chain(&mut self, operators: &[&'static str], operand: fn(&mut Self) -> Parsed) -> Parsed {
        let depth = self.depth;
        let mut left = operand(self)?;
        while let Some(operator) = self.take_any(operators) {
            self.go_deeper()?;
            left = Expression::Call(operator.to_owned(), vec![left, operand(self)?]);
        }
        self.depth = depth;
        Ok(left)
    }

    fn signed(&mut self) -> Parsed {
        let is_negative = self.take_any(&["-", "+"]) == Some("-");
        let mut value = match self
            .unread
            .pop_if(|token| matches!(token, Token::Number(_)))
        {
            Some(digits) if is_negative => {
                return Expression::number(&format!("-{}", digits.describe()));
            }
            Some(digits) => Expression::number(&digits.describe())?,
            None => self.value()?,
        };
        loop {
            if self.take("::") {
                value = self.cast_to_type(value)?;
            } else if self.take("[") {
                value = Expression::Call("[]".to_owned(), vec![value, self.any_of()?]);
                self.require("]")?;
            } else {
                break;
            }
            self.go_deeper()?;
        }
        if is_negative {
            value = Expression::Call("negative".to_owned(), vec![value]);
        }
        Ok(value)
    }

    fn value(&mut self) -> Parsed {
        let wanted = self.expected("a column or a value");
        match self.unread.pop() {
            Some(Token::Symbol("(")) => {
                let inner = self.any_of()?;
                self.require(")")?;
                Ok(inner)
            }
            Some(Token::Text(text)) => Ok(Expression::string(text)),
            Some(Token::QuotedName(name)) => self.column(name),
            Some(Token::Word(word)) if !RESERVED.contains(&word.to_lowercase().as_str()) => {
                self.after_word(word)
            }
            _ => Err(wanted),
        }
    }

    fn after_word(&mut self, word: String) -> Parsed {
        let keyword = word.to_lowercase();
        let is_text = |token: &mut Token| matches!(token, Token::Text(_));
        let data_type = DataType::named(&keyword);
        if (data_type.has_date() || data_type == DataType::Time)
            && let Some(Token::Text(text)) = self.unread.pop_if(is_text)
        {
            return Ok(Expression::TypedText(text, data_type));
        }
        if UNREAD_KEYWORDS.contains(&keyword.as_str()) {
            return Err(format!(
                "splitscope cannot evaluate {}; if it is a column, write `{word}`",
                word.to_uppercase()
            ));
        }
        if self.take("(") {
            return self.call(keyword);
        }
        Ok(match keyword.as_str() {
            "null" => Expression::Literal(Value::Null, DataType::Null),
            "true" | "false" => boolean(keyword == "true"),
            name if BARE_FUNCTIONS.contains(&name) => Expression::Call(keyword, vec![]),
            _ => self.column(word)?,
        })
    }

    fn column(&mut self, name: String) -> Parsed {
        let mut parts = vec![name];
        while self.take(".") {
            let wanted = self.expected("a field's name");
            match self.unread.pop() {
                Some(Token::Word(field) | Token::QuotedName(field)) => parts.push(field),
                _ => return Err(wanted),
            }
        }
        Ok(Expression::Column(ColumnName::new(parts)))
    }

    /// What follows a function's opening parenthesis.
    fn call(&mut self, name: String) -> Parsed {
        if name == "cast" {
            let value = self.any_of()?;
            self.require("AS")?;
            let cast = self.cast_to_type(value)?;
            self.require(")")?;
            return Ok(cast);
        }
        let arguments = if self.take(")") { vec![] } else { self.list()? };
        Ok(match (name.as_str(), &arguments[..]) {
            ("isnull", [only]) => Expression::IsNull(Box::new(only.clone())),
            ("isnotnull", [only]) => not(Expression::IsNull(Box::new(only.clone()))),
            ("decimal", [_]) => Expression::Call("cast to decimal".to_owned(), arguments),
            _ => Expression::Call(name, arguments),
        })
    }

    /// Reads the name of a type.
    fn cast_to_type(&mut self, value: Expression) -> Parsed {
        let wanted = self.expected("a type");
        let Some(Token::Word(name)) = self.unread.pop() else {
            return Err(wanted);
        };
        let sizes = if self.take("(") { self.list()? } else { vec![] };
        Ok(Expression::cast(value, &name, sizes))
    }

    /// Values between commas, and the closing parenthesis.
    fn list(&mut self) -> Result<Vec<Expression>, String> {
        let mut values = vec![self.any_of()?];
        while self.take(",") {
            values.push(self.any_of()?);
        }
        self.require(")")?;
        Ok(values)
    }
}

fn joined(mut parts: Vec<Expression>, join: fn(Vec<Expression>) -> Expression) -> Expression {
    if parts.len() == 1 {
        parts.remove(0)
    } else {
        join(parts)
    }
}

fn not(expression: Expression) -> Expression {
    Expression::Not(Box::new(expression))
}

fn compare(left: Expression, comparison: Comparison, right: Expression) -> Expression {
    Expression::Compare(Box::new(left), comparison, Box::new(right))
}

fn boolean(is_true: bool) -> Expression {
    Expression::Literal(Value::Boolean(is_true), DataType::Boolean)
}
