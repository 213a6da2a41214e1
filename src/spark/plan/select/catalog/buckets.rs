//! Leaves out the files of the buckets that cannot pass a `where` clause.
//!
//! Mirrors `FileSourceStrategy.genBucketSet`, and how `FileSourceScanExec` applies that set.

use std::collections::BTreeSet;

use crate::spark::files::FileTotals;
use crate::spark::files::catalog_table::{Buckets, CatalogColumn, CatalogTable};
use crate::spark::plan::catalog_inputs::{BucketChoice, bucket_of_file};
use crate::spark::plan::failure::{Failure, FailureKind, NoPlan};
use crate::spark::plan::input_files::FileFate;
use crate::spark::plan::jvm::spark_hash;
use crate::spark::plan::select::picker::Picker;
use crate::spark::plan::select::rules::CatalogRules;
use crate::spark::plan::table_details::TableRules;
use crate::spark::sql::{
    Check, Clause, Comparison, DataType, Expression, FilterError, Predicate, TypedColumn, Value,
    optimise,
};

/// `None` stands for all of them.
type BucketSet = Option<BTreeSet<u32>>;

/// Takes the files of the other buckets back from the picker. `None` where there is no scan to go by buckets.
pub(super) fn choose(
    picker: &mut Picker,
    table: &CatalogTable,
    rules: &CatalogRules,
) -> Result<Option<BucketChoice>, NoPlan> {
    let keeps_no_row = picker
        .filter_effect()
        .is_some_and(|effect| effect.keeps_no_row);
    let Some(buckets) = table.buckets.as_ref().filter(|_| !keeps_no_row) else {
        return Ok(None);
    };
    let mut choice = BucketChoice {
        count: buckets.count,
        kept: kept_buckets(table, buckets, &rules.for_clause)?,
        dropped: FileTotals::default(),
        strays: vec![],
        is_bucketed_scan: rules.scans_by_bucket,
    };
    let tree = picker.tree;
    picker.take_back(|id| {
        let Some(bucket) = bucket_of_file(tree.listing.name(id)) else {
            choice.strays.push(id);
            return None;
        };
        let fate = if choice
            .kept
            .as_ref()
            .is_some_and(|kept| !kept.contains(&bucket))
        {
            FileFate::Pruned
        } else if choice.is_bucketed_scan && bucket >= choice.count {
            FileFate::NoSuchBucket
        } else {
            return None;
        };
        choice.dropped.add(tree.listing.size(id));
        Some(fate)
    });
    if let Some(&id) = choice.strays.first().filter(|_| choice.is_bucketed_scan) {
        let message = format!(
            "the name of {} tells no bucket (INVALID_BUCKET_FILE)",
            tree.short_path(id)
        );
        let remedy = "Move it away, and add its rows with INSERT INTO.";
        let failure = Failure::new(FailureKind::InvalidBucketFile, message, remedy);
        return Err(failure.at(tree.full_path(id)).in_spark());
    }
    Ok(Some(choice))
}

fn kept_buckets(
    table: &CatalogTable,
    buckets: &Buckets,
    rules: &TableRules,
) -> Result<BucketSet, FilterError> {
    let (Some(clause), [name], 2..) = (&rules.clause, &buckets.columns[..], buckets.count) else {
        return Ok(None);
    };
    let all = table.data_columns.iter().chain(&table.keys);
    let columns: Vec<TypedColumn> = all.map(typed).collect();
    let is_it = |column: &TypedColumn| column.for_binding().is_named(name, &rules.sql);
    let Some(index) = columns.iter().position(is_it) else {
        return Ok(None);
    };
    let expression = clause.expression_where(rules.sql.doubled_quote);
    let is_bucket_column = |named: &str| {
        let without_alias = named.rsplit('.').next().unwrap_or_default();
        without_alias.eq_ignore_ascii_case(name)
    };
    let mut tests = tests_of(&is_bucket_column, expression);
    match tests.columns().len() {
        0 => return Ok(None),
        1 => {}
        // Beside `id = other`, what holds for `other` holds for the bucket column too.
        _ => tests = tests_of(&|_| true, expression),
    }
    let on_column = Clause::of_expression(tests);
    let optimised = optimise(&on_column, &columns, &rules.for_optimiser())?;
    let column = BucketColumn {
        index,
        column: &columns[index],
        count: buckets.count,
    };
    let kept = column.buckets_for(&optimised.predicate)?;
    Ok(kept.filter(|kept| kept.len() < buckets.count as usize))
}

fn typed(column: &CatalogColumn) -> TypedColumn {
    TypedColumn {
        name: column.name.clone(),
        data_type: DataType::named(&column.type_name),
        type_name: column.type_name.clone(),
        is_required: false,
    }
}

/// The clause with each test of other columns taken to pass, so that those need not be understood.
fn tests_of(is_wanted: &dyn Fn(&str) -> bool, expression: &Expression) -> Expression {
    let of_each =
        |parts: &[Expression]| parts.iter().map(|part| tests_of(is_wanted, part)).collect();
    let is_null = |item: &Expression| matches!(item, Expression::Literal(Value::Null, _));
    match expression {
        Expression::And(parts) => Expression::And(of_each(parts)),
        Expression::Or(parts) => Expression::Or(of_each(parts)),
        test if !test.columns().into_iter().any(is_wanted) => {
            Expression::Literal(Value::Boolean(true), DataType::Boolean)
        }
        // A NULL in the list matches no row, and yet its bucket is read.
        Expression::In(subject, list) if list.iter().any(is_null) && !list.iter().all(is_null) => {
            Expression::Or(vec![
                expression.clone(),
                Expression::IsNull(subject.clone()),
            ])
        }
        test => test.clone(),
    }
}

struct BucketColumn<'a> {
    index: usize,
    column: &'a TypedColumn,
    count: u32,
}

impl BucketColumn<'_> {
    fn buckets_for(&self, predicate: &Predicate) -> Result<BucketSet, FilterError> {
        let of_each = |parts: &[Predicate]| -> Result<Vec<BucketSet>, FilterError> {
            parts.iter().map(|part| self.buckets_for(part)).collect()
        };
        let values = match predicate {
            Predicate::All(parts) => {
                let sets = of_each(parts)?.into_iter().flatten();
                return Ok(sets.reduce(|one, other| &one & &other));
            }
            Predicate::Any(parts) => {
                let sets: Option<Vec<_>> = of_each(parts)?.into_iter().collect();
                return Ok(sets.map(|sets| sets.into_iter().flatten().collect()));
            }
            Predicate::Constant(false) => &[],
            Predicate::OnColumn(index, check) if *index == self.index => match check {
                Check::IsNull => &[Value::Null],
                // Spark turns `flag = true` into `flag`, which it does not hold against buckets.
                Check::Compare(Comparison::Equal, Value::Boolean(_)) => return Ok(None),
                Check::Compare(Comparison::Equal, value) => std::slice::from_ref(value),
                Check::In(values) => &values[..],
                _ => return Ok(None),
            },
            _ => return Ok(None),
        };
        let buckets = values.iter().map(|value| self.bucket_of(value));
        buckets.collect::<Result<_, _>>().map(Some)
    }

    /// Mirrors `BucketingUtils.getBucketIdFromValue`.
    fn bucket_of(&self, value: &Value) -> Result<u32, FilterError> {
        let hash = spark_hash(value, self.column).ok_or_else(|| {
            let TypedColumn {
                name, type_name, ..
            } = self.column;
            FilterError::Unsupported(format!("the bucket of a value of {name} ({type_name})"))
        })?;
        Ok(i64::from(hash).rem_euclid(self.count.into()) as u32)
    }
}
