//! Why a clause gives no answer.

#[derive(Clone, Debug, PartialEq)]
pub enum FilterError {
    /// Spark raises an error for this reason.
    SparkFails(String),
    /// Spark can evaluate this, and splitscope cannot. It is named as it would be in "cannot evaluate …".
    Unsupported(String),
}
