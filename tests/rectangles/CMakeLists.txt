# wafersim_rectangles(SCENARIO SIZES WIDTHxHEIGHT... [SET KEY=VALUE...])
#
# Runs a kernel, which checks its own result, on rectangles where an index is easily off by one.
function(wafersim_rectangles scenario)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SIZES;SET")
  foreach(size IN LISTS arg_SIZES)
    string(REGEX REPLACE "(.+)x(.+)" "kernel.width=\\1;kernel.height=\\2" settings ${size})
    list(APPEND settings fabric.dims=null ${arg_SET})
    list(TRANSFORM settings PREPEND --set=)
    add_test(NAME rectangles.${scenario}.RunsOn${size}
             COMMAND wafersim run ${PROJECT_SOURCE_DIR}/scenarios/${scenario}.yaml ${settings})
  endforeach()
endfunction()

set(sizes 1x1 1x9 9x1 3x7 257x3)
wafersim_rectangles(bandwidth_test SIZES ${sizes})
wafersim_rectangles(collective SIZES ${sizes} SET kernel.op=allreduce kernel.length=40)
wafersim_rectangles(custom/halo SIZES ${sizes})
wafersim_rectangles(matvec SIZES ${sizes})
wafersim_rectangles(traffic SIZES ${sizes} SET kernel.pattern=shift kernel.cycles=300)
# It needs 2 columns and 4 rows.
wafersim_rectangles(spmv SIZES 2x4 3x7 257x4 SET kernel.matrix=null kernel.generate.rows=600)
