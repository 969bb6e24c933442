#pragma once

void spin(int milliseconds);
