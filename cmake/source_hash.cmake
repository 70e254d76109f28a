# Writes source_hash.c, with a hash of the library's sources below ROOT. The cache is keyed by it, so two builds
# that give themselves the same version but differ in their code never share results.
file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/src/*.[ch] ${ROOT}/src/*.cpp ${ROOT}/host/*.[ch] ${ROOT}/include/*.h)
set(hashes "")
foreach(file ${files})
  file(SHA1 ${ROOT}/${file} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA1 hash "${hashes}")
file(WRITE source_hash.c "const char library_source_hash[] = \"${hash}\";\n")
