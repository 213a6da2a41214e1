import com.fasterxml.jackson.databind.JsonNode;
import java.util.*;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.spark.Spark3Util;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/**
 * Commits equality deletes, which Spark reads but never writes: one file for each partition of a query's rows.
 * The step names the `table`, the `query` and the `keys`. The query's columns are strings and numbers, in the table's order.
 */
public class EqualityDeletes {
  public static void commit(SparkSession spark, JsonNode step) throws Exception {
    Table table = Spark3Util.loadIcebergTable(spark, step.get("table").asText());
    Dataset<Row> rows = spark.sql(step.get("query").asText());
    Schema schema = table.schema().select(rows.columns());
    List<Integer> keys = new ArrayList<>();
    step.get("keys").forEach(key -> keys.add(schema.findField(key.asText()).fieldId()));

    Map<PartitionKey, List<Record>> partitions = new LinkedHashMap<>();
    for (Row row : rows.collectAsList()) {
      GenericRecord record = GenericRecord.create(schema);
      for (int i = 0; i < row.size(); i++) record.set(i, row.get(i));
      PartitionKey partition = new PartitionKey(table.spec(), schema);
      partition.partition(record);
      partitions.computeIfAbsent(partition, unused -> new ArrayList<>()).add(record);
    }

    RowDelta commit = table.newRowDelta();
    for (var partition : partitions.entrySet()) {
      String path = table.locationProvider().newDataLocation(UUID.randomUUID() + "-deletes.parquet");
      EqualityDeleteWriter<Record> writer = Parquet.writeDeletes(table.io().newOutputFile(path))
          .forTable(table)
          .rowSchema(schema)
          .withPartition(partition.getKey())
          .equalityFieldIds(keys)
          .createWriterFunc(GenericParquetWriter::create)
          .buildEqualityWriter();
      try (writer) {
        writer.write(partition.getValue());
      }
      commit.addDeletes(writer.toDeleteFile());
    }
    commit.commit();
  }
}
