set(unittest -B -m unittest)
add_test(NAME python/package COMMAND ${Python_EXECUTABLE} ${unittest}
         test_snapshots test_queries test_values test_pandas)
add_test(NAME python/dask COMMAND ${Python_EXECUTABLE} ${unittest} test_dask)
add_test(NAME python/arrow COMMAND ${PROJECT_SOURCE_DIR}/scripts/arrow-python ${unittest}
         test_arrow test_pandas)
set_tests_properties(python/package python/dask python/arrow PROPERTIES
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  ENVIRONMENT "TRAWL=${PROJECT_BINARY_DIR}/trawl;PYTHONPATH=${PROJECT_BINARY_DIR}/python"
  SKIP_RETURN_CODE 77
  TIMEOUT 600)
