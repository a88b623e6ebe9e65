cmake_minimum_required(VERSION 3.21)
project(firmware C ASM)

add_executable(firmware startup.S kernel.c console.c main.c)
target_compile_options(firmware PRIVATE -O2 -ffreestanding -ffunction-sections -fdata-sections)
target_link_options(firmware PRIVATE -fuse-ld=lld -nostdlib -T ${PROJECT_SOURCE_DIR}/link.ld -Wl,--gc-sections)
