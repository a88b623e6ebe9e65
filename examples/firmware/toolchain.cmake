# cmake -B build --toolchain toolchain.cmake
set(CMAKE_SYSTEM_NAME Generic)
set(CMAKE_SYSTEM_PROCESSOR arm)

find_program(TINSEL_CC tinsel-cc REQUIRED)
set(CMAKE_TRY_COMPILE_PLATFORM_VARIABLES TINSEL_CC)
# A program cannot be linked without the project's script.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

foreach(language C ASM)
  set(CMAKE_${language}_COMPILER ${TINSEL_CC})
  set(CMAKE_${language}_FLAGS_INIT "--target=arm-none-eabi -mcpu=cortex-m4 -mfloat-abi=hard")
endforeach()
