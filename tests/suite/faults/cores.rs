//! Each master has its own rule for the cores. On 200 of them, 600 MiB make 150 partitions.

use super::case::{Case, check};
use super::inputs::{GIB, READ_TEXT, s3_ls, six_files_of_100_mib};

const EXECUTORS: &str = "--conf spark.executor.instances=50 --conf spark.executor.cores=4";
const STANDALONE: &str = "--conf spark.master=spark://m:7077 --conf spark.cores.max=10 \
    --conf spark.executor.cores=4";
const DYNAMIC: &str = "--conf spark.master=yarn --conf spark.executor.cores=4 \
    --conf spark.executor.instances=2 --conf spark.dynamicAllocation.enabled=true \
    --conf spark.dynamicAllocation.minExecutors=50";
const COMMENT_AFTER_A_VALUE: &str = "\
spark.master yarn
spark.executor.instances 50
spark.executor.cores 4 # four
";

fn six_files(right: &'static str, flags: &str) -> Case {
    Case::new(right, format!("{READ_TEXT} {flags}")).with(six_files_of_100_mib)
}

#[test]
fn the_cores_follow_the_master() {
    check(&[
        six_files(
            "Executors count without spark.master, as an assumption",
            EXECUTORS,
        )
        .partitions(150)
        .assumes("core"),
        six_files(
            "spark-submit's own flags",
            "--master yarn --num-executors 50 --executor-cores 4",
        )
        .partitions(150),
        six_files(
            "Standalone grants whole executors: 8 cores (Spark)",
            STANDALONE,
        )
        .holds(|answer| answer["cores"] == 8),
        six_files(
            "YARN ignores spark.cores.max",
            &format!("{EXECUTORS} --conf spark.master=yarn --conf spark.cores.max=8"),
        )
        .partitions(150),
        six_files(
            "Dynamic allocation starts at minExecutors, and varies",
            DYNAMIC,
        )
        .partitions(150)
        .assumes("dynamic"),
        six_files(
            "spark-submit stops at this value (Spark)",
            "--properties-file defaults",
        )
        .text("defaults", COMMENT_AFTER_A_VALUE)
        .exits(&[1])
        .says("executor.cores")
        .or_refuses("executor.cores"),
        Case::new(
            "This machine's cores say nothing of a cluster",
            "plan --listing listing --api read.csv",
        )
        .listing(&s3_ls(&[("a.csv", GIB)]))
        .assumes("core"),
    ]);
}
