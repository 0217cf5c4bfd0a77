target_sources(wherry_sparse_plain PRIVATE
  entries.cpp format.cpp numbers.cpp output_file.cpp reader.cpp scanner.cpp source.cpp storable.cpp
  writer.cpp)
