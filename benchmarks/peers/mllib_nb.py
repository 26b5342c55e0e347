"""MLlib's naive Bayes on the tables train and test. Usage: mllib_nb.py sc://HOST:PORT"""

import sys

from pyspark.ml.classification import NaiveBayes
from pyspark.ml.feature import IndexToString, OneHotEncoder, StringIndexer, VectorAssembler
from pyspark.ml.functions import vector_to_array
from pyspark.sql import SparkSession, functions


def classify(spark: SparkSession) -> list[object]:
    train, test = spark.table("train"), spark.table("test")
    names = [name for name in train.columns if name.startswith("cat")]
    codes, vectors = ([f"{name}_{kind}" for name in names] for kind in ("code", "vector"))

    indexer = StringIndexer(inputCols=[*names, "label"], outputCols=[*codes, "class"]).fit(train)
    encoder = OneHotEncoder(inputCols=codes, outputCols=vectors, dropLast=False)
    encoder = encoder.fit(indexer.transform(train))
    assembler = VectorAssembler(inputCols=vectors, outputCol="features")
    encoded = [assembler.transform(encoder.transform(indexer.transform(t))) for t in (train, test)]
    model = NaiveBayes(labelCol="class").fit(encoded[0])

    classes, chances = indexer.labelsArray[-1], vector_to_array("probability")
    namer = IndexToString(inputCol="prediction", outputCol="predicted", labels=classes)
    namer.transform(model.transform(encoded[1])).select(
        *test.columns,
        "predicted",
        functions.array_max(chances).alias("confidence"),
        *(chances[k].alias(f"p_{name}") for k, name in enumerate(classes)),
    ).write.mode("overwrite").saveAsTable("peer_results")
    return spark.table("peer_results").groupBy("label", "predicted").count().collect()


if __name__ == "__main__":
    with SparkSession.builder.remote(sys.argv[1]).getOrCreate() as session:
        print(classify(session))
