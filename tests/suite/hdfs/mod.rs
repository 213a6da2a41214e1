//! Hadoop's site files, and HDFS through WebHDFS.

mod site_files;
