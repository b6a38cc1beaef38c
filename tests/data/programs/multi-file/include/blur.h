#pragma once

void launchBlur(const unsigned char* in, unsigned char* out, int width, int height);
