add_subdirectory(state)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cpp *.h)
list(FILTER sources EXCLUDE REGEX "^state/")
add_library(stridescope_ui STATIC ${sources})
set_target_properties(stridescope_ui PROPERTIES AUTOMOC ON)
target_link_libraries(stridescope_ui PUBLIC stridescope_state Qt6::Widgets PRIVATE Qt6::Charts Qt6::Svg)
target_precompile_headers(stridescope_ui PRIVATE
  <QApplication> <QBoxLayout> <QComboBox> <QGraphicsScene> <QLabel> <QPainter> <QWidget>
    <QAction> <QDialog> <QMainWindow> <QPushButton> <QTimer>
  <fmt/format.h> <filesystem> <set>)
